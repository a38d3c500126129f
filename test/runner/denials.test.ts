import { expect, test } from "vitest";
import { ruleFor } from "../../runner/claude/denials.ts";

test.for([
  ["npm test", "Bash(npm test)"],
  ["npm test -- 'cart (empty)'", "Bash(npm test *)"],
  ["cd web && npm run lint:css --fix 2>&1 | tail -5", "Bash(npm run lint:css *)"],
  ["npm run deploy -- --dry-run", "Bash(npm run deploy -- --dry-run)"],
  ["git log main..HEAD", "Bash(git log *)"],
  ["npm install left-pad", "Bash(npm install left-pad)"],
  ["./scripts/seed.py --small", "Bash(./scripts/seed.py --small)"],
])("%s would be allowed by %s", ([command, rule]) => {
  expect(ruleFor("Bash", { command })).toBe(rule);
});

test.for([
  ...["npm *", "npm '*'", "make x:*", "npm run '*'", "make 'a),Bash(b'", "make a,Edit", "make $TARGET", "'npm test'"],
  ...["make && make install", "npm test $(make)", "make 'unclosed", `make ${"a".repeat(200)}`, "ls", ""],
  ...["git reset --hard", "git push", "sudo make", "bash build.sh", "A=1 make", "rm -r dist", "curl example.com"],
  ...["touch /tmp/x", "touch ../x", "touch ~/x", "touch .git/hooks/pre-commit", "touch .claude/settings.json"],
])("no rule is suggested for `%s`", (command) => {
  expect(ruleFor("Bash", { command })).toBeUndefined();
});

test("a fetch suggests its public host, and leaving the sandbox or the worktree suggests nothing", () => {
  expect(ruleFor("WebFetch", { url: "https://user@Docs.example.com/a?b" })).toBe("WebFetch(domain:docs.example.com)");
  for (const url of [
    "http://localhost:80",
    "http://127.0.0.1",
    "http://db.internal",
    "https://*.com",
    "file:///a",
    1,
  ]) {
    expect(ruleFor("WebFetch", { url })).toBeUndefined();
  }
  expect(ruleFor("Bash", { command: "make", dangerouslyDisableSandbox: true })).toBeUndefined();
  expect(ruleFor("Read", { file_path: "/etc/hosts" })).toBeUndefined();
});
