/**
 * Stands at the door of every object, and keeps its own record of what was asked and answered. The promises are
 * judged by that record, so a product that is wrong about its own state cannot vouch for itself.
 */
import { isDeepStrictEqual } from "node:util";
import type { Actor } from "../../../protocol/actors.ts";
import type { Idempotency } from "../../../protocol/calls.ts";
import type { OperationName } from "../../../protocol/operations.ts";
import type { Result } from "../../../protocol/refusal.ts";
import type { Fate } from "../platform/fate.ts";
import type { Host, Hosted } from "../platform/host.ts";
import { LeaseRecord } from "./leases.ts";
import { MergeRecord } from "./merges.ts";

export interface Call {
  name: OperationName;
  input: Record<string, never>;
  actor: Actor;
  idempotency: Idempotency | undefined;
}

export class Witness {
  readonly boards: Record<string, { leases: LeaseRecord; merges: MergeRecord }> = {};
  /** By idempotency key: every request that its object has answered. */
  readonly answers = new Map<string, Result<unknown>>();
  /** The alerts that were accepted from a sender, which has not said since that they are over. */
  readonly standingAlerts = new Set<number>();
  isWorkspaceHalted = false;
  readonly #fate: Fate;
  readonly #hosts: Record<string, Host>;

  constructor(fate: Fate, hosts: Record<string, Host>) {
    this.#fate = fate;
    this.#hosts = hosts;
    for (const [address, { sqlite }] of Object.entries(hosts)) {
      const [store, slug] = address.split("/");
      if (store === "board")
        this.boards[slug] = { leases: new LeaseRecord(fate, sqlite), merges: new MergeRecord(fate, slug) };
    }
  }

  /** At the store, since an object may hold an answer back while it runs errands, and then the order is lost. */
  attend(address: string, { store }: Hosted): void {
    const answer = store.call.bind(store);
    store.call = (name, input, actor, idempotency) => {
      const call = { name, input, actor, idempotency };
      return this.#watch(address, store, call, () => answer(name, input, actor, idempotency));
    };
  }

  #watch(address: string, store: Hosted["store"], call: Call, answer: () => Result<unknown>): Result<unknown> {
    const { name, input } = call;
    const board = address.startsWith("board/") ? this.boards[input.slug] : undefined;
    const isStale = board?.leases.isStale(call) ?? false;
    const judgeEffect = isStale ? this.#expectNoEffect(address, store, call) : undefined;

    const result = answer();
    judgeEffect?.();
    if (this.#isRepeat(call, result)) return result;

    board?.leases.hear(call, result, isStale);
    if (!result.ok) return result;
    board?.merges.hear(call, board.leases.find(input.id));
    if (name === "haltWorkspace" || name === "resumeWorkspace") this.isWorkspaceHalted = name === "haltWorkspace";
    if (name === "putAutomations" && !this.#fate.isCalm) this.#fate.count("edit of the automations");
    if (name === "raiseAlert")
      this.standingAlerts[input.resolved ? "delete" : "add"]((result.value as { id: number }).id);
    return result;
  }

  /** An empty claim promises nothing about the next. */
  #isRepeat({ name, idempotency }: Call, result: Result<unknown>): boolean {
    if (!idempotency) return false;
    const first = this.answers.get(idempotency.key);
    if (!first?.ok || (name === "claim" && first.value === null)) {
      this.answers.set(idempotency.key, result);
      return false;
    }
    this.#fate.count("repeat answered from its record");
    const asSent = (reply: unknown) => JSON.parse(JSON.stringify(reply));
    const isSame = !result.ok || isDeepStrictEqual(asSent(first), asSent(result));
    this.#fate.require(isSame, "a repeated request gets its first answer", { name, first, result });
    return true;
  }

  /** A late result may leave a note, and a late word of sleep may win an attempt back. */
  #expectNoEffect(address: string, store: Hosted["store"], { name, input }: Call) {
    const { query } = this.#hosts[address].sqlite;
    store.catchUp();
    const [{ seq }] = query("select max(seq) as seq from events");
    return () => {
      const effects = query("select type from events where seq > ? and type <> 'run.reported-late'", seq);
      this.#fate.require(effects.length === 0 || input.reason === "slept", "no stale write is accepted", {
        name,
        effects,
      });
    };
  }
}
