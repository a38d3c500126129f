/** The file is read twice: to its end before anything is changed, and then again to be sent. */

import type { Rows } from "../../protocol/backups.ts";
import { inBatches } from "../../protocol/batches.ts";
import type { Client } from "../../protocol/client.ts";
import { plural } from "../../protocol/words.ts";
import { connect } from "../connection.ts";
import { findLastingCredentials, type Place } from "../credentials.ts";
import { explain } from "../explain.ts";
import { CommandFailure } from "../failure.ts";
import { commandLine } from "../installation.ts";
import { show } from "../output.ts";
import { withProgress } from "../steps.ts";
import { boardsAmong } from "./backup.ts";
import { createCorrections } from "./corrections.ts";
import { readBackup } from "./file.ts";
import { unlessInterrupted } from "./interruption.ts";

export async function restore(file: string, flags: Place & { replace?: boolean; dryRun?: boolean }): Promise<void> {
  const { replace, dryRun = false } = flags;
  const corrections = createCorrections();
  const migrationsOf = new Map<string, number>();
  const header = await withProgress(`Checking ${file}`, () =>
    readBackup(file, (page) => {
      migrationsOf.set(page.store, page.migrations);
      corrections.collect(page);
    }),
  );

  const credentials = findLastingCredentials(flags);
  const api = connect(credentials);
  const stores = [...migrationsOf].map(([store, migrations]) => ({ store, migrations }));
  const { erasedBoards } = await api.startRestore({ stores, replace, dryRun: true });
  const boards = boardsAmong([...migrationsOf.keys()]);
  const result = { ...header, boards, erasedBoards, dryRun };
  const what = `${plural(boards.length, "board")} from ${header.createdAt} to ${credentials.url}`;
  if (dryRun) return show(result, `${file} is whole. It would restore ${what}, and erase ${erasedBoards.length}.`);

  const unfinished =
    "The restore is not finished, and the workspace is closed until it is. Run it again with --replace.";
  async function load(update: (doing: string) => void) {
    await api.startRestore({ stores, replace });
    await readBackup(file, (page) => {
      update(`Restoring ${page.store}`);
      return send(api, page.store, corrections.apply(page));
    });
    await api.finishRestore({ createdAt: header.createdAt });
  }
  await unlessInterrupted(
    () => withProgress("Restoring", load),
    () => console.error(unfinished),
  ).catch((error: unknown) => {
    throw new CommandFailure(`${explain(error)}\n${unfinished}`);
  });
  show(
    result,
    `Restored ${what}. It is halted: stop the old one, look it over, then run \`${commandLine("resume", "--workspace")}\`.`,
  );
}

async function send(api: Client, store: string, tables: Rows[]): Promise<void> {
  const parts = tables.flatMap((part) => [...inBatches(part.rows)].map((rows) => ({ ...part, rows })));
  for (const batch of inBatches(parts)) await api.restoreRows({ store, tables: batch });
}
