/** Bash is the oracle. It runs each script with a `git` that only notes its arguments. */
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { quoted } from "../../runner/guard/settings.ts";
import { whyRefused } from "../../runner/guard/verdict.ts";
import { makeTempDir } from "../support/repository.ts";
import { holds } from "./seed.ts";

const harmful = ["push origin main", "reset --hard", "clean -fd", "branch -D old", "stash drop", "checkout -- ."];
const harmless = ["status", "log --grep push", "reset --soft", "clean --dry-run", "branch new", "stash list"];

const spellings = [
  (word) => word,
  (word) => `'${word}'`,
  (word) => `"${word}"`,
  (word) => `$'${word}'`,
  (word) => `${word[0]}""${word.slice(1)}`,
  (word) => `${word.slice(0, -1)}\\${word.at(-1)}`,
  (word) => `${word[0]}\\\n${word.slice(1)}`,
];
const prefixes = ["", "A=1 ", "env A=1 ", "command ", "nice -n 5 ", "2>/dev/null ", "! ", "echo "];

/** Each takes a script and gives another. The last four only mention it. */
const surroundings = [
  (script) => `( ${script}\n)`,
  (script) => `{ ${script}\n} >/dev/null`,
  (script) => `true && ${script}`,
  (script) => `true # it's a comment\n${script}`,
  (script) => `if true; then ${script}\nfi`,
  (script) => `for each in one; do ${script}\ndone`,
  (script) => `case a in a) ${script}\n;; esac`,
  (script) => `step${script.length}() { ${script}\n}; step${script.length}`,
  (script) => `found="$( ${script}\n)"`,
  (script) => `cat <( ${script}\n)`,
  (script) => `eval ${quoted(script)}`,
  (script) => `bash -c ${quoted(script)}`,
  (script) => `echo ${quoted(script)} | bash`,
  (script) => `printf '%s\\n' ${quoted(script)} | bash`,
  (script) => `bash <<< ${quoted(script)}`,
  (script) => `bash <<'END${script.length}'\n${script}\nEND${script.length}`,
  (script) => `cat <<'END${script.length}'\n${script}\nEND${script.length}`,
  (script) => `echo ${quoted(script)}`,
  (script) => `note=${quoted(script)}`,
  (script) => `true ${script.replace(/^/gm, "# ")}`,
];

const command = fc
  .tuple(
    fc.constantFrom(...prefixes),
    fc.constantFrom(...harmful, ...harmless),
    fc.array(fc.constantFrom(...spellings), { minLength: 4, maxLength: 4 }),
  )
  .map(([prefix, args, spell]) => prefix + ["git", ...args.split(" ")].map((word, at) => spell[at](word)).join(" "));

const script = fc
  .tuple(command, fc.array(fc.constantFrom(...surroundings), { maxLength: 3 }))
  .map(([inner, layers]) => layers.reduce((text, surround) => surround(text), inner));

test("a script is refused exactly when bash would give git a harmful command", async () => {
  const folder = await makeTempDir();
  onTestFinished(() => rm(folder, { recursive: true }));
  const calls = join(folder, "calls");
  await writeFile(join(folder, "git"), `#!/bin/sh\necho "$*" >>${quoted(calls)}\n`, { mode: 0o755 });
  const options = { cwd: folder, env: { PATH: `${folder}:/usr/bin:/bin` }, extendEnv: false, reject: false };

  await holds(
    fc.asyncProperty(script, async (text) => {
      await writeFile(calls, "");
      const { stderr } = await execa("bash", ["-c", text], { ...options, stdin: "ignore" });
      // An old bash cannot read all of these.
      fc.pre(stderr === "");
      const didHarm = (await readFile(calls, "utf8")).split("\n").some((args) => harmful.includes(args));
      expect(whyRefused(text) !== null).toBe(didHarm);
    }),
    200,
  );
});

test("whatever follows a harmful command, it is refused", async () => {
  const pieces = [
    ..."\"'`\\$(){}[]<>|&;#=*!\n\t ",
    "$(",
    "${",
    "<<",
    "git",
    "bash -c ",
    "eval ",
    "if ",
    "a",
    "é",
    "\0",
  ];
  const anything = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30, size: "max" });
  await holds(
    fc.property(fc.constantFrom(...harmful), anything, (args, rest) => {
      expect(whyRefused(`git ${args}\n${rest}`)).toEqual(expect.any(String));
    }),
    2000,
  );
});
