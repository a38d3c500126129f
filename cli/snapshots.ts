import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { gitEnvironment, type Place } from "../runner/git/git.ts";
import { findRepository } from "../runner/git/repository.ts";
import {
  listSnapshots,
  restoreAsBranch,
  restoreAsFolder,
  SNAPSHOT_DAYS,
  type Snapshot,
} from "../runner/git/snapshots.ts";
import { statePaths } from "../runner/state.ts";
import { count } from "../runner/text.ts";
import { defaultStateFolder, resolveAttachment } from "./attachment.ts";
import { CommandFailure } from "./failure.ts";
import { commandLine } from "./installation.ts";
import { show } from "./output.ts";
import { oneLine } from "./terminal.ts";

interface Whereabouts {
  repo: string;
  board?: string;
  state?: string;
}

const at = (cwd: string): Place => ({ cwd, env: gitEnvironment(process.env) });

async function findClone({ repo, board, state }: Whereabouts): Promise<Place> {
  // The checkout need not be whole: its `.git` may be what was lost.
  const root = await findRepository(repo, process.env).then(
    (repository) => repository.root,
    () => resolve(repo),
  );
  const folder = resolve(state ?? defaultStateFolder(await resolveAttachment(root, board)));
  const { clone } = statePaths(folder);
  if (!existsSync(clone)) throw new CommandFailure(`No runner has used ${folder}. Name its folder with --state.`);
  return { cwd: clone, env: { ...gitEnvironment(process.env), GIT_DIR: clone } };
}

function describe({ id, takenAt, work, moment, folder, refs, files }: Snapshot): string {
  const branches = Object.keys(refs).filter((ref) => ref.startsWith("refs/heads/")).length;
  const holds = [
    branches === 1 ? "1 branch" : `${branches} branches`,
    "refs/stash" in refs && "a stash",
    files !== refs.HEAD && "uncommitted files",
  ];
  const when = `${moment} ${work.replace(/^\d/, "ticket $&")}`;
  const time = takenAt.toISOString().replace(/\.\d+/, "");
  return [id, time, folder, when.padEnd(20), holds.filter(Boolean).join(", ")].join("  ");
}

export async function list(flags: Whereabouts & { ticket?: number }): Promise<void> {
  const all = await listSnapshots(await findClone(flags));
  const shown = all.filter(({ work }) => flags.ticket === undefined || work === String(flags.ticket));
  const none = `No snapshots. They are taken around each run that may write, and kept for ${count(SNAPSHOT_DAYS, "day")}.`;
  show({ items: shown }, shown.map(describe).join("\n") || none);
}

export async function restore(id: string, flags: Whereabouts & { branch?: string; folder?: string }): Promise<void> {
  const clone = await findClone(flags);
  const snapshot = (await listSnapshots(clone)).find((each) => each.id === id.trim().toLowerCase());
  if (!snapshot) {
    throw new CommandFailure(`There is no snapshot "${oneLine(id)}". See \`${commandLine("snapshots", "list")}\`.`);
  }

  if (flags.folder !== undefined) {
    const folder = resolve(flags.folder);
    if (existsSync(folder) || !existsSync(dirname(folder))) {
      throw new CommandFailure(`${folder} cannot be made. Name a new folder inside one that exists.`);
    }
    await restoreAsFolder(clone, snapshot, at(folder));
    show({ id: snapshot.id, folder }, `Restored its branches and files as a new repository in ${folder}`);
    return;
  }
  const { root } = await findRepository(flags.repo, process.env);
  const branch = flags.branch ?? `restored/${snapshot.id}`;
  await restoreAsBranch(clone, snapshot, at(root), branch);
  show(
    { id: snapshot.id, branch },
    `Restored its files as the new branch ${branch}. Nothing else in ${root} has changed.`,
  );
}
