import { accessSync, constants, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Client } from "../../protocol/client.ts";
import { readEveryPage } from "../../protocol/paging.ts";
import { plural } from "../../protocol/words.ts";
import { connect } from "../connection.ts";
import { findLastingCredentials, type Place } from "../credentials.ts";
import { CommandFailure } from "../failure.ts";
import { show } from "../output.ts";
import { withProgress } from "../steps.ts";
import { type Page, writeBackup } from "./file.ts";

export const boardsAmong = (stores: string[]) => stores.flatMap((store) => /^board\/(.*)/.exec(store)?.[1] ?? []);

export async function backUp(named: string | undefined, place: Place): Promise<void> {
  requireWritable(named);
  const api = connect(findLastingCredentials(place));
  const { stores, ...header } = await api.startBackup({});
  const file = named ?? `signalbox-${header.createdAt.slice(0, 19).replaceAll(":", "")}.jsonl.gz`;
  await withProgress("Backing up", (update) => writeBackup(file, header, readWorkspace(api, stores, update)));

  const [boards, { size }] = [boardsAmong(stores), statSync(file)];
  show(
    { file, bytes: size, boards, ...header },
    `Backed up ${plural(boards.length, "board")} to ${file}. It holds the workspace's secrets, so keep it private.`,
  );
}

/** Before the backup is started, so that the audit log does not tell of one that never had a chance. */
function requireWritable(named: string | undefined): void {
  const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory();
  if (named !== undefined && (isFolder(named) || named.endsWith("/"))) {
    throw new CommandFailure(`${named} is a folder. Name the file to write.`);
  }
  const folder = resolve(dirname(named ?? "."));
  if (!isFolder(folder)) throw new CommandFailure(`There is no folder ${folder}. Make it, or name another file.`);
  accessSync(folder, constants.W_OK);
}

async function* readWorkspace(api: Client, stores: string[], update: (doing: string) => void): AsyncGenerator<Page> {
  for (const [index, store] of stores.entries()) {
    update(`Backing up ${store} (${index + 1} of ${stores.length})`);
    let cursor: string | undefined;
    do {
      const { nextCursor, ...page } = await api.readBackupPage({ store, cursor });
      yield { store, ...page };
      cursor = nextCursor ?? undefined;
    } while (cursor !== undefined);
  }

  const boards = await readEveryPage(api.listBoards);
  if (boards.map(({ slug }) => slug).join() !== boardsAmong(stores).join()) {
    throw new CommandFailure("A board was made or deleted during the backup, so none was written. Run it again.");
  }
}
