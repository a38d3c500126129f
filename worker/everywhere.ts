/** The operations that no one store holds, and that the Worker answers itself. */

import type { Bindings } from "../durable-objects/runtime/bindings.ts";
import type { Actor } from "../protocol/actors.ts";
import type { Input, NameInStore, Reply } from "../protocol/operations.ts";
import { listPendingApprovals } from "./approvals.ts";
import { getSignInMethods } from "./auth/cloudflare-access.ts";
import { finishRestore, readBackupPage, restoreRows, startBackup, startRestore } from "./backups.ts";
import { getBriefing } from "./briefing/gather.ts";
import { checkImportedAutomations } from "./imports.ts";
import { getInsight } from "./insight.ts";
import { rebuildDirectory } from "./rebuild.ts";
import { searchTickets } from "./search.ts";
import { getStatus } from "./status/gather.ts";
import { settleDeadLetters } from "./sweep.ts";

/** A raw message has a route of its own. */
export type InWorker = Exclude<NameInStore<"everywhere">, "deliverEmail">;

const handlers: { [N in InWorker]: (env: Bindings, actor: Actor, input: Input<N>) => Reply<N> | Promise<Reply<N>> } = {
  getSignInMethods,
  getStatus,
  getInbox: async (env, actor) => (await getStatus(env, actor)).inbox,
  getBriefing,
  searchTickets,
  listPendingApprovals,
  getInsight,
  checkImportedAutomations: (_env, _actor, input) => checkImportedAutomations(input),
  settleDeadLetters: (env, _, input) => settleDeadLetters(env, input),
  startBackup,
  readBackupPage,
  startRestore,
  restoreRows,
  finishRestore,
  rebuildDirectory,
};

export const answerInWorker = <N extends InWorker>(env: Bindings, actor: Actor, name: N, input: object) =>
  handlers[name](env, actor, input as Input<N>);
