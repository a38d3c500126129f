import { mkdir, mkdtemp, realpath, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";

type Files = Record<string, string>;

/** The caller removes it. */
export const makeTempDir = async () => realpath(await mkdtemp(join(tmpdir(), "signalbox-")));

/** Runs git as `owner`, with none of this machine's configuration, and gives what it printed. */
export async function git(cwd: string, ...args: string[]): Promise<string> {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const owner = ["-c", "user.name=owner", "-c", "user.email=owner@example.com"];
  return (await execa("git", [...owner, ...args], { cwd, env, extendEnv: false })).stdout;
}

export async function writeFiles(dir: string, files: Files): Promise<void> {
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(dir, path)), { recursive: true });
    await writeFile(join(dir, path), content);
  }
}

/** A person's checkout at `parent/checkout` with one commit on main, pushed to `parent/remote.git` unless told not to. */
export async function createRepository(parent: string, options: { files?: Files; remote?: boolean } = {}) {
  const { files = { "README.md": "# Sample\n" }, remote = true } = options;
  const dir = join(parent, "checkout");
  const origin = remote ? join(parent, "remote.git") : dir;

  /** Commits the files in the checkout, and pushes when there is a remote. */
  async function commit(changed: Files, message = "Change files"): Promise<string> {
    await writeFiles(dir, changed);
    await git(dir, "add", "--all");
    await git(dir, "commit", "--allow-empty", "--message", message);
    if (remote) await git(dir, "push", "--set-upstream", "origin", "HEAD");
    return git(dir, "rev-parse", "HEAD");
  }

  await mkdir(dir, { recursive: true });
  await git(dir, "init", "--initial-branch=main");
  if (remote) {
    await git(parent, "init", "--bare", "--initial-branch=main", origin);
    await git(dir, "remote", "add", "origin", origin);
  }
  await commit(files, "Start");
  /** `origin` is the repository that receives the agents' branches: the remote, or else the checkout itself. */
  return { dir, origin, commit };
}
