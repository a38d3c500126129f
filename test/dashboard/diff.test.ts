import { expect, test } from "vitest";
import { readFiles } from "../../dashboard/change/diff/files.ts";
import { toComment } from "../../dashboard/change/diff/remarks.ts";
import { namesMentioned } from "../../protocol/words.ts";

const patch = `diff --git a/b/cart.ts b/b/cart.ts
--- a/b/cart.ts
+++ b/b/cart.ts
@@ -1,2 +1,3 @@
 one\r
+two\r
 three\r
@@ -20 +21 @@
--- old
+admin\u202e
\\ No newline at end of file
diff --git a/gone.png b/gone.png
deleted file mode 100644
Binary files a/gone.png and /dev/null differ
diff --git a/run b/start
old mode 100644
new mode 100755
rename from run
rename to start`;

test("a patch is read into files and numbered lines, with nothing in it hidden", () => {
  expect(readFiles(patch)).toMatchObject([
    {
      path: "b/cart.ts",
      lines: [
        { sign: " ", number: 1, code: "one", followsGap: false },
        { sign: "+", number: 2, code: "two" },
        { sign: " ", number: 3, code: "three" },
        { sign: "-", number: 20, code: "-- old", followsGap: true },
        { sign: "+", number: 21, code: "admin<U+202E>" },
      ],
    },
    { path: "gone.png", notes: ["deleted", "binary"], lines: [] },
    { path: "start", notes: ["was run", "mode 100755"] },
  ]);
  expect(readFiles(patch.replace("+two\r\n", ""))).toBeNull();
});

test("quoted code mentions nobody, though the person's own words do", () => {
  const spot = { commit: "a".repeat(40), path: "docs/`@janitor`.md", sign: "+", number: 3 } as const;
  const comment = toComment([
    { ...spot, code: "``` @groomer `@groomer`", text: "A stray ` here" },
    { ...spot, code: "`@groomer`", text: "Ask @reviewer" },
  ]);
  expect([...namesMentioned(comment)]).toEqual(["reviewer"]);
});
