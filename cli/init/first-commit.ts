import { appendFileSync, existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { CommandFailure } from "../failure.ts";
import { log } from "../steps.ts";
import { git, gitSucceeds, listFiles } from "./checkout.ts";
import type { Questions } from "./questions.ts";

const neverCommitted = [".env", ".env.*", "!.env.example", ".dev.vars", "node_modules/", ".venv/", "__pycache__/"];

/** Offers what a plain folder, or a repository with no commit, lacks for agents to branch from it. */
export async function ensureFirstCommit(given: string, ask: Questions): Promise<void> {
  if (!statSync(given, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CommandFailure(`${resolve(given)} is not a folder. Correct --repo.`);
  }
  if (await gitSucceeds(given, "rev-parse", "--verify", "HEAD")) return;

  if (!(await gitSucceeds(given, "rev-parse", "--git-dir"))) await makeRepository(realpathSync(given), ask);
  const root = await git(given, "rev-parse", "--show-toplevel");
  await ignoreSecrets(root);
  const files = await listFiles(root, "--cached", "--others", "--exclude-standard");
  if (!(await ask.confirm(`Agents need a commit to start from. Commit all ${files.length} files now?`, true))) {
    throw new CommandFailure("Make a first commit, then run init again.");
  }
  await git(root, "add", "--all");
  await git(root, "commit", "--allow-empty", "--message", "Initial commit");
  log.success("Made the first commit");
}

async function makeRepository(folder: string, ask: Questions): Promise<void> {
  if (`${realpathSync(homedir())}/`.startsWith(join(folder, "/"))) {
    throw new CommandFailure(`${folder} is not a project's folder. Run init in one, or name it with --repo.`);
  }
  if (!(await ask.confirm(`${folder} is not a git repository. Run git init?`, true))) {
    throw new CommandFailure("Agents work on git branches. Run init in a repository, or name one with --repo.");
  }
  await git(folder, "init");
}

async function ignoreSecrets(root: string): Promise<void> {
  // A .gitignore that the user wrote stays as it is.
  const name = existsSync(join(root, ".gitignore"))
    ? await git(root, "rev-parse", "--git-path", "info/exclude")
    : ".gitignore";
  const path = resolve(root, name);
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, `${existsSync(path) ? "\n" : ""}${neverCommitted.join("\n")}\n`);
  log.info(`${name} keeps .env files and installed packages out of git`);
}
