import { openDatabase } from "../../directory/context.ts";
import { findPingBoard } from "../../directory/pings.ts";
import migrations from "../../migrations/monitors/migrations.js";
import type { Actor } from "../../protocol/actors.ts";
import type { Idempotency } from "../../protocol/calls.ts";
import type { CanaryFields } from "../../protocol/monitors.ts";
import type { NameInStore } from "../../protocol/operations.ts";
import { type Result, refuseField } from "../../protocol/refusal.ts";
import type { Bindings } from "../runtime/bindings.ts";
import type { Context } from "../runtime/context.ts";
import type { Errand } from "../runtime/errands.ts";
import { StoreObject } from "../runtime/object.ts";
import { monitorsBehaviour } from "./behaviour.ts";
import { probe } from "./canaries/probe.ts";
import { recordProbe, scheduledProbes } from "./canaries/record.ts";
import { rolloutOver } from "./rollouts/rollout.ts";

interface Addressing {
  slug?: string;
  kind?: string;
  uuid?: string;
  pingKey?: string;
}

export class Monitors extends StoreObject<"monitors", Context> {
  constructor(state: DurableObjectState, env: Bindings) {
    super(state, env, migrations, monitorsBehaviour());
  }

  /** A ping address belongs to one board, and works by the time that the caller learns of it. */
  override async call(
    name: NameInStore<"monitors">,
    input: Addressing,
    actor: Actor,
    key?: Idempotency,
  ): Promise<Result<unknown>> {
    const chosen = input.uuid?.toLowerCase() ?? input.pingKey;
    const owner = chosen && (await findPingBoard(openDatabase(this.env.DB), chosen));
    if (owner && owner !== input.slug) {
      return { ok: false, problem: refuseField(input.uuid ? "uuid" : "pingKey", "Another board has it").problem };
    }
    const result = await super.call(name, input, actor, key);
    if (input.kind === "heartbeat" || name === "preparePingKey" || name === "setPingKey") await this.finishErrands();
    return result;
  }

  protected override errands(ctx: Context): Errand<Context>[] {
    const awaited = ({ id, watch }: { id: number; watch: CanaryFields }) =>
      watch.showsRevision ? this.store.read((ctx) => rolloutOver(ctx, id))?.commit : undefined;
    const probes = scheduledProbes(ctx).map((canary) => ({
      key: `probe:${canary.id}`,
      dueAt: canary.dueAt,
      async run() {
        const outcome = await probe(canary.watch, awaited(canary));
        return (ctx: Context) => recordProbe(ctx, canary, outcome);
      },
    }));
    return [...super.errands(ctx), ...probes];
  }
}
