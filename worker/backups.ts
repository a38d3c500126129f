/** Backup and restore, across the directory and every object. The command holds the file and sets the pace. */
import { directoryMigrations, dumpDirectory, emptyDirectory, loadDirectory } from "../directory/backup.ts";
import { allBoards, hasBoard, noSuchBoard } from "../directory/boards.ts";
import { openDatabase } from "../directory/context.ts";
import { allAddresses } from "../durable-objects/runtime/address.ts";
import type { Bindings } from "../durable-objects/runtime/bindings.ts";
import { reach } from "../durable-objects/runtime/dispatch.ts";
import { version } from "../package.json";
import type { Actor } from "../protocol/actors.ts";
import { authorOf } from "../protocol/calls.ts";
import type { Input, Reply } from "../protocol/operations.ts";
import { refuse, refuseField, unwrap } from "../protocol/refusal.ts";
import { iso } from "../protocol/time.ts";
import { plural } from "../protocol/words.ts";
import { audit } from "./audit.ts";
import { forgetTokens } from "./auth/recent-tokens.ts";

const DIRECTORY = "directory";

const slugOf = (store: string) => store.split("/")[1];
const listSlugs = async (env: Bindings) => (await allBoards(openDatabase(env.DB))).map(({ slug }) => slug);

async function reachListed(env: Bindings, store: string) {
  const slug = slugOf(store);
  if (slug && !(await hasBoard(openDatabase(env.DB), slug))) throw noSuchBoard(slug);
  return reach(env, store);
}

export async function startBackup(env: Bindings, actor: Actor): Promise<Reply<"startBackup">> {
  await audit(env, actor, "startBackup", {});
  // The directory comes last, so that in a restore no token works before the rest is there.
  return { version, createdAt: iso(Date.now()), stores: [...allAddresses(await listSlugs(env)), DIRECTORY] };
}

export async function readBackupPage(env: Bindings, _: Actor, { store, cursor }: Input<"readBackupPage">) {
  if (store === DIRECTORY) return dumpDirectory(env.DB, cursor);
  return unwrap(await (await reachListed(env, store)).dump(cursor));
}

export async function startRestore(env: Bindings, _: Actor, { stores, replace, dryRun }: Input<"startRestore">) {
  const slugs = [...new Set(stores.flatMap(({ store }) => slugOf(store) ?? []))];
  await requireRestorable(env, stores, slugs);
  const erasedBoards = await listSlugs(env);
  if (erasedBoards.length > 0 && !replace) {
    const has = `This Signalbox has ${plural(erasedBoards.length, "board")}, which a restore would erase.`;
    throw refuse("conflict", `${has} Back it up, then restore with --replace.`);
  }
  if (dryRun) return { erasedBoards };

  const dropped = allAddresses(erasedBoards).filter((address) => !stores.some(({ store }) => store === address));
  await Promise.all(dropped.map((address) => reach(env, address).erase()));
  await emptyDirectory(env.DB, slugs, Date.now());
  forgetTokens();
  const objects = stores.filter(({ store }) => store !== DIRECTORY);
  await Promise.all(objects.map(({ store, migrations }) => reach(env, store).startRestore(migrations)));
  return { erasedBoards };
}

async function requireRestorable(env: Bindings, stores: Input<"startRestore">["stores"], slugs: string[]) {
  const missing = [...allAddresses(slugs), DIRECTORY].find((each) => !stores.some(({ store }) => store === each));
  if (missing) throw refuseField("stores", `The backup lacks ${missing}`);

  const oneOfEachKind = new Map(stores.map((each) => [each.store.split("/")[0], each]));
  for (const { store, migrations } of oneOfEachKind.values()) {
    const known = store === DIRECTORY ? directoryMigrations : await reach(env, store).countMigrations();
    if (migrations > known)
      throw refuse("conflict", `The backup is of a later release than ${version}. Upgrade first.`);
  }
}

export async function restoreRows(env: Bindings, _: Actor, { store, tables }: Input<"restoreRows">): Promise<null> {
  // The workspace's own object says for the directory whether a restore is under way.
  if (store !== DIRECTORY) return unwrap(await (await reachListed(env, store)).load(tables));
  unwrap(await reach(env, "workspace").load([]));
  await loadDirectory(env.DB, tables);
  return null;
}

export async function finishRestore(env: Bindings, actor: Actor, { createdAt }: Input<"finishRestore">): Promise<null> {
  const reason = `Restored from the backup of ${createdAt}`;
  const halt = {
    source: "workspace",
    reason,
    by: authorOf(actor),
    since: iso(Date.now()),
    until: null,
    afterRestore: true,
  } as const;
  await Promise.all(allAddresses(await listSlugs(env)).map((address) => reach(env, address).finishRestore(halt)));
  await audit(env, actor, "finishRestore", { createdAt });
  return null;
}
