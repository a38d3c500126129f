import { visibleBoards } from "../../directory/boards.ts";
import { openDatabase } from "../../directory/context.ts";
import migrations from "../../migrations/board/migrations.js";
import { type Actor, signalbox } from "../../protocol/actors.ts";
import type { Idempotency } from "../../protocol/calls.ts";
import type { NameInStore } from "../../protocol/operations.ts";
import type { Bindings } from "../runtime/bindings.ts";
import type { Errand } from "../runtime/errands.ts";
import { StoreObject } from "../runtime/object.ts";
import { automationErrands } from "./automations/errands.ts";
import { boardBehaviour } from "./behaviour.ts";
import { gitHubErrands } from "./changes/forges/github/errands.ts";
import { previewErrands } from "./changes/previews/errands.ts";
import { callForPoll } from "./issues/links.ts";
import { issueTrips } from "./issues/trips.ts";
import type { LedgerContext } from "./ledger/context.ts";
import { isFreshlyRestored } from "./ledger/halts.ts";
import { holdsLease } from "./ledger/lease.ts";
import { findRun } from "./ledger/queries.ts";
import { noteDeparture, notePresence } from "./ledger/runners.ts";
import { keepBounded } from "./retention/sweep.ts";
import { isOpen } from "./settings/settings.ts";
import { createSockets, peerOf, readLiveLog, type Sockets } from "./sockets.ts";

export class Board extends StoreObject<"board", LedgerContext> {
  readonly #sockets: Sockets;

  constructor(state: DurableObjectState, env: Bindings) {
    const sockets = createSockets(state);
    super(state, env, migrations, boardBehaviour(sockets));
    this.#sockets = sockets;
  }

  /** An automation may name another board, and only the directory knows which there are. */
  override async call(name: NameInStore<"board">, input: object, actor: Actor, key?: Idempotency) {
    if (name !== "putAutomations" && name !== "checkAutomations") return super.call(name, input, actor, key);
    // A runner checks its repository's file on behalf of whoever will save it.
    const author = actor.role === "runner" ? signalbox : actor;
    const boards = (await visibleBoards(openDatabase(this.env.DB), author)).map(({ slug }) => slug);
    return super.call(name, { ...input, boards }, actor, key);
  }

  /** Catching up on issues and pruning ride on the sweep, so that a board needs no alarm while it is idle. */
  override sweep() {
    if (this.isRestoring) return super.sweep();
    this.store.write(callForPoll);
    this.store.write(keepBounded);
    return super.sweep();
  }

  protected override errands(ctx: LedgerContext): Errand<LedgerContext>[] {
    const outward = [...automationErrands(ctx, this.env), ...gitHubErrands(ctx, issueTrips), ...previewErrands(ctx)];
    return [...super.errands(ctx), ...(outward.length > 0 && isFreshlyRestored(ctx) ? [] : outward)];
  }

  /** Opens a socket. Only the Worker can reach this, and it has checked the credential that it names. */
  override async fetch(request: Request): Promise<Response> {
    const query = new URL(request.url).searchParams;
    const runner = query.get("runner") ?? undefined;
    if (runner !== undefined) await this.#noteRunner((ctx) => notePresence(ctx, runner));
    const who = { credentialId: query.get("credential") ?? "", person: query.get("person") ?? undefined };
    const webSocket = this.#sockets.accept({ ...who, runner, since: Date.now() });
    return new Response(null, { status: 101, webSocket });
  }

  override webSocketMessage(socket: WebSocket, message: string | ArrayBuffer): void {
    const data = peerOf(socket).runner === undefined ? undefined : readLiveLog(message);
    if (!data) return;

    const run = this.store.read((ctx) => findRun(ctx, data.runId));
    if (!run || !holdsLease(run, data.fence, Date.now())) return;
    this.#sockets.tellWatchers({ type: "log", runId: run.id, entries: data.entries });
  }

  override async webSocketClose(socket: WebSocket): Promise<void> {
    const { runner } = peerOf(socket);
    if (runner !== undefined) await this.#noteRunner((ctx) => noteDeparture(ctx, runner));
  }

  protected override disconnect(): void {
    this.#sockets.closeAll();
  }

  async #noteRunner(note: (ctx: LedgerContext) => unknown): Promise<void> {
    if (this.isRestoring || !this.store.read(isOpen)) return;
    this.store.write(note);
    await this.arm();
  }
}
