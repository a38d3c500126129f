import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { execa } from "execa";
import { limits } from "../../protocol/limits.ts";
import type { RunnerDetails } from "../../protocol/runners.ts";
import {
  cargoHome,
  claudeConfigDir,
  claudeConfigFile,
  configHome,
  type Environment,
  homeDir,
} from "../host/environment.ts";
import { statePaths } from "../state.ts";
import { fit } from "../text.ts";

/** The sandbox puts placeholders with these names in the working folder, and `git add -A` fails unless they are ignored. */
export const sandboxPlaceholders =
  ".bash_profile .bashrc .claude .gitconfig .gitmodules .idea .mcp.json .profile .ripgreprc .vscode .zprofile .zshrc".split(
    " ",
  );

const credentialsInHome =
  ".ssh .gnupg .aws .azure .kube .docker/config.json .netrc .git-credentials .npmrc .pypirc .wrangler".split(" ");
const credentialsInConfig = ["gh", "glab-cli", "gcloud", "git/credentials", ".wrangler", "signalbox"];

const trials: Partial<Record<NodeJS.Platform, [string, ...string[]][]>> = {
  darwin: [["sandbox-exec", "-p", "(version 1)(allow default)", "/usr/bin/true"]],
  linux: [
    ["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--unshare-net", "--unshare-pid", "--proc", "/proc", "true"],
    ["socat", "-V"],
  ],
};

/** Starts what the sandbox is made of: containers and AppArmor often leave bubblewrap installed but unable to run. */
export async function detectSandbox(env: Environment): Promise<RunnerDetails["sandbox"]> {
  const needed = trials[process.platform];
  if (!needed) return { on: false, detail: `Claude's sandbox does not run on ${process.platform}.` };

  for (const [command, ...args] of needed) {
    const { failed, code, stderr } = await execa(command, args, {
      env,
      extendEnv: false,
      timeout: 30_000,
      reject: false,
    });
    if (!failed) continue;
    const detail =
      code === "ENOENT"
        ? `${command} is not installed. Install the packages bubblewrap and socat, then restart the runner.`
        : `${command} cannot start here (${stderr}). Allow it to create user namespaces, then restart the runner.`;
    return { on: false, detail: fit(detail, limits.reasonChars) };
  }
  return { on: true, detail: "" };
}

/** What agents may not read: the usual places for credentials, the runner's own, and `more`. */
export function pathsToHide(env: Environment, stateDir: string, repositoryRoot: string, more: string[]): string[] {
  return [
    ...credentialsInHome.map((path) => join(homeDir(env), path)),
    ...credentialsInConfig.map((path) => join(configHome(env), path)),
    ...["credentials.toml", "credentials"].map((name) => join(cargoHome(env), name)),
    join(claudeConfigDir(env), ".credentials.json"),
    claudeConfigFile(env),
    join(repositoryRoot, ".git/config"),
    statePaths(stateDir).runs,
    statePaths(stateDir).results,
    ...more,
  ]
    .filter((path) => existsSync(path))
    .flatMap((path) => allBut(realpathSync(path), stateDir));
}

/** A hidden folder may hold the state folder, where the agent works. Everything else in it is hidden piece by piece. */
function allBut(path: string, spared: string): string[] {
  if (path === spared) return [];
  const [next = ""] = relative(path, spared).split(sep);
  if (next === "..") return [path];
  return readdirSync(path).flatMap((name) => (name === next ? allBut(join(path, name), spared) : [join(path, name)]));
}
