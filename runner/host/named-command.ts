/** The commands that `.agents/signalbox.json` names. Alerts leave by them, so they work with the remote down. */
import { randomUUID } from "node:crypto";
import { CONFIG_PATH, type Config, readConfig } from "../agents/config.ts";
import { Failure, messageOf } from "../failure.ts";
import { type Base, type Clone, fetchBase, findLastBase } from "../git/clone.ts";
import { copyIgnoredFiles } from "../git/copy.ts";
import { createWorktree, worktreeDir } from "../git/worktree.ts";
import type { Secrets } from "../secrets.ts";
import { remove } from "../state.ts";
import { type CommandResult, runCommand } from "./command.ts";
import { desktopVariables } from "./environment.ts";

const FETCH_PATIENCE_MS = 10_000;

export interface Order {
  command: string;
  env: Record<string, string>;
  timeLimitSeconds: number;
  /** Variables from this machine, which may have any name. */
  keys?: Record<string, string>;
  /** It is not started after this time. */
  startBy?: number;
}

export interface Audience {
  secrets: Secrets;
  onNotice(text: string): void;
  onOutput?(text: string): void;
}

/** The default branch as it is now, or as last fetched when the remote does not answer soon. */
export async function findFreshestBase(clone: Clone, onNotice: Audience["onNotice"]): Promise<Base> {
  const last = await findLastBase(clone);
  if (!last) return fetchBase(clone);
  const patience = AbortSignal.timeout(FETCH_PATIENCE_MS);
  const signal = AbortSignal.any([patience, ...(clone.signal ? [clone.signal] : [])]);
  return fetchBase({ ...clone, signal }).catch((error) => {
    clone.signal?.throwIfAborted();
    onNotice(`The default branch cannot be fetched, so it is used as it was last seen: ${messageOf(error)}`);
    return last;
  });
}

/** Runs it in a fresh worktree of `base`, which has the `copy` files but has not been through `setup`. */
export async function runNamedCommand(
  clone: Clone,
  base: Base,
  order: Order,
  { secrets, onNotice, onOutput }: Audience,
): Promise<CommandResult> {
  const config = await readConfig(clone, base);
  const script = findScript(config, order.command);
  const granted = { ...desktopVariables(clone.checkout.env), ...order.keys, ...requireOwnVariables(order.env) };

  const name = `command-${randomUUID()}`;
  try {
    const plan = { name, branch: base.branch, commit: base.commit, author: order.command };
    const worktree = await createWorktree(clone, base, plan);
    for (const notice of (await copyIgnoredFiles(clone, worktree, config.copy, secrets)).notices) onNotice(notice);
    if (Date.now() >= (order.startBy ?? Infinity))
      throw new Failure("too-late", "Its time had passed before it could start.");
    return await runCommand(script, { ...worktree, granted, secrets, limitSeconds: order.timeLimitSeconds, onOutput });
  } finally {
    await remove(worktreeDir(clone, name));
  }
}

function findScript({ commands }: Config, name: string): string {
  const script = Object.hasOwn(commands, name) && commands[name];
  if (script) return script;
  const quoted = JSON.stringify(name);
  throw new Failure(
    "bad-config",
    `There is no command ${quoted}. Add "commands": { ${quoted}: "<shell command>" } to ${CONFIG_PATH}, and push it to the default branch.`,
  );
}

/** With PATH or the like, whoever gives the values would choose what runs, and only the repository may. */
function requireOwnVariables(env: Order["env"]): Order["env"] {
  const foreign = Object.keys(env).find((name) => !/^SIGNALBOX_\w+$/.test(name));
  if (foreign === undefined) return env;
  throw new Failure("bad-config", `A command's variables must be named SIGNALBOX_…, and "${foreign}" is not.`);
}
