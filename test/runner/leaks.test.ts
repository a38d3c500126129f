import { generateKeyPairSync, randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { captureAndRemove } from "../../runner/git/capture.ts";
import { fetchBase } from "../../runner/git/clone.ts";
import { screenWork } from "../../runner/git/leaks.ts";
import { createSecrets, findSecrets } from "../../runner/secrets.ts";
import { settingsIn } from "../../runner/settings.ts";
import { git, writeFiles } from "../support/repository.ts";
import { cloned } from "./cloned.ts";

const noise = (chars: number) => `7Qx${randomBytes(chars).toString("hex")}`.slice(0, chars);
const token = () => `ghp_${noise(36)}`;
const appToken = `ghs_12345_eyJ${noise(20)}.eyJ${noise(60)}.${noise(80)}`;
const privateKey = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }).toString();

const settings = settingsIn(`
NODE_ENV=development
API_URL=https://shop-x7f3k2m9q1.example.com/v2
DATABASE_URL=postgres://shop:pl4inT3xt9z@localhost:5432/shop
TEST_DATABASE_URL=postgres://postgres:postgres@localhost/test
SESSION_COOKIE=shop_session_id
NEXT_PUBLIC_MAP_KEY=pk9f8g7h6j5k4l3m2n1b
ADMIN_PASSWORD=correct-horse-battery
MAILER=9f8e7d6c5b4a39281706f5e4
`);

test.for([
  ["a GitHub token", `const token = "${token()}";`, "token"],
  ["a fine-grained GitHub token", `github_pat_${noise(22)}_${noise(59)}`, "token"],
  ["a GitHub App's token", appToken, "token"],
  ["an Anthropic key", `KEY=sk-ant-api03-${noise(90)}`, "token"],
  ["an AWS key", `id = ${"AKIA"}Q3ZJ7T2M5XW4K6PB`, "token"],
  ["a private key", privateKey, "private-key"],
  ["a private key in JSON", JSON.stringify({ privateKey }), "private-key"],
  ["the password in a copied address", 'connect({ password: "pl4inT3xt9z" })', "given"],
  ["a copied password made of words", "login('correct-horse-battery')", "given"],
  ["a copied key under any name", "9f8e7d6c5b4a39281706f5e4", "given"],
])("%s is found in code", ([, text, kind]) => {
  expect(findSecrets(`\n${text}`, settings)[0]).toMatchObject({ kind, lineIndex: 1 });
});

test.for([
  'if (env === "development") fetch("https://shop-x7f3k2m9q1.example.com/v2")',
  "postgres://postgres:postgres@localhost/test and postgres://user:hunter2@db/app",
  'cookies.get("shop_session_id"); map("pk9f8g7h6j5k4l3m2n1b")',
  "ANTHROPIC_API_KEY=sk-ant-api03-your-key-goes-here or sk-ant-api03-xxxxxxxxxxxxxxxxxxxxxxxx",
  "AKIAIOSFODNN7EXAMPLE",
  "process.env.npm_package_dependencies_base64_js",
  'pem.startsWith("-----BEGIN PRIVATE KEY-----")',
  `"integrity": "sha512-${noise(86)}=="`,
])("no alarm for %s", (text) => {
  expect(findSecrets(text, settings)).toEqual([]);
});

test("all of a GitHub App's token is masked", () => {
  expect(createSecrets({}).mask(`with ${appToken}.`)).toBe("with [masked].");
});

async function working(files: Record<string, string>) {
  const { repository, clone, work, openWorktree } = await cloned(files);
  const cwd = await openWorktree();
  async function commit(changed: Record<string, string>, message: string) {
    await writeFiles(cwd, changed);
    await git(cwd, "add", "--all");
    await git(cwd, "commit", "--message", message);
  }
  async function screen() {
    const published = [(await fetchBase(clone)).commit];
    const { commit: made } = await captureAndRemove(clone, work);
    const screened = await screenWork(clone, { published, settings, fixtures: ["fixtures"] }, made, "programmer");
    return { ...screened, made, history: await git(clone.cwd, "log", "--patch", screened.commit) };
  }
  return { repository, clone, cwd, commit, screen };
}

test("a leak is named by file and line, whatever the work says of how to show its files", async () => {
  const { cwd, commit, screen } = await working({ "a é.txt": "one\ntwo\n" });
  await commit({ ".gitattributes": "* -diff\n", "a é.txt": `one\r\n++ b/other\ntwo\n${token()}\n` }, "Add");
  await writeFiles(cwd, { "fixtures/keys": `${token()}\ncorrect-horse-battery\n` });

  expect((await screen()).leaks).toEqual([
    { path: "a é.txt", line: 4, kind: "token" },
    { path: "fixtures/keys", line: 2, kind: "given" },
  ]);
});

test("what the default branch holds already is no leak, and clean commits stay as they are", async () => {
  const known = token();
  const { commit, screen } = await working({ "old.txt": known, ".env.example": "A=correct-horse-battery" });
  await commit({ "new.txt": `${known} correct-horse-battery`, "fixtures/key.pem": privateKey }, "Add");

  const { leaks, commit: screened, made } = await screen();
  expect({ leaks, screened }).toEqual({ leaks: [], screened: made });
});

test.for(["file", "message", "merge"])("a secret that only an earlier %s holds is left out", async (place) => {
  const secret = token();
  const { repository, clone, cwd, commit, screen } = await working({ "a.txt": "a\n" });
  await commit({ "b.txt": place === "file" ? secret : "b" }, place === "message" ? `Use ${secret}` : "Add b");
  const moved = await repository.commit({ "c.txt": "c" });
  await git(cwd, "pull", "--no-rebase", "--no-commit", repository.origin, "main");
  await commit(place === "merge" ? { "b.txt": secret } : {}, "Merge main");
  await commit({ "b.txt": "mended" }, "Mend b");

  const { leaks, commit: screened, made, history } = await screen();
  expect(leaks).toEqual([]);
  expect(await git(clone.cwd, "log", "--patch", "-c", made)).toContain(secret);
  expect(history).not.toContain(secret);
  expect(history).toContain("Mend b");
  expect(await git(clone.cwd, "diff", made, screened)).toBe("");
  expect(await git(clone.cwd, "rev-parse", `${screened}^@`)).toBe(moved);
});
