import migrations from "../../migrations/workspace/migrations.js";
import type { Actor } from "../../protocol/actors.ts";
import type { Idempotency } from "../../protocol/calls.ts";
import type { NameInStore } from "../../protocol/operations.ts";
import type { Bindings } from "../runtime/bindings.ts";
import type { Context } from "../runtime/context.ts";
import { dispatch } from "../runtime/dispatch.ts";
import type { Errand } from "../runtime/errands.ts";
import { StoreObject } from "../runtime/object.ts";
import { isRead } from "../runtime/store.ts";
import { readHalt, workspaceBehaviour } from "./behaviour.ts";
import { filingErrands } from "./messages/filing.ts";
import { releaseErrands } from "./publishing/errands.ts";
import { slackErrands } from "./slack/errands.ts";

export class Workspace extends StoreObject<"workspace", Context> {
  constructor(state: DurableObjectState, env: Bindings) {
    super(state, env, migrations, workspaceBehaviour);
  }

  /** Answers only after trying the boards, so that a halt or a revocation is in force when the caller hears of it. */
  override async call(name: NameInStore<"workspace">, input: object, actor: Actor, key?: Idempotency) {
    // Only the board knows its members and its columns.
    const check = name === "updateMessageRules" && (await dispatch(this.env, "checkFiling", input, actor));
    if (check && !check.ok) return check;

    const result = await super.call(name, input, actor, key);
    if (!isRead(name)) await this.finishErrands();
    return result;
  }

  protected override errands(ctx: Context): Errand<Context>[] {
    return [
      ...super.errands(ctx),
      ...filingErrands(ctx, (order, actor) => dispatch(this.env, "fileMessage", order, actor)),
      ...releaseErrands(ctx, (work) => this.store.write(work)),
      ...(readHalt(ctx)?.afterRestore ? [] : slackErrands(ctx)),
    ];
  }
}
