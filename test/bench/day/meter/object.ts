import { DurableObject } from "cloudflare:workers";
import type { Bindings } from "../../../../durable-objects/runtime/bindings.ts";
import { SECOND } from "../../../../protocol/time.ts";
import type { Usage } from "../usage.ts";
import { begin, charge, inObject } from "./account.ts";
import { meterBindings } from "./bindings.ts";
import { meterAlarm, meterRows } from "./storage.ts";

/** After this long an object hibernates, and its next event pays for its constructor and finds its caches empty. */
const HIBERNATES_MS = 10 * SECOND;

/** When each object's alarm is due, by its address. */
export const alarms = new Map<string, number>();
export const heard = { socketMessages: 0 };

/** Stands where the product's class would, and passes each event on to an instance of it. */
export function meterObject(store: string, Product: new (state: DurableObjectState, env: object) => object) {
  return class extends DurableObject<Bindings> {
    readonly #countRows = meterRows(this.ctx.storage);
    #product: object;
    #started: Promise<unknown>;
    #lastEventAt = 0;

    constructor(state: DurableObjectState, env: Bindings) {
      super(state, env);
      meterAlarm(state.storage, alarms, `${store}/${state.id.name}`);
      const block = state.blockConcurrencyWhile.bind(state);
      state.blockConcurrencyWhile = (work) => (this.#started = block(work));
      // Pings reach no code, so they are not sent, and are counted from their period.
      state.getWebSocketAutoResponseTimestamp = () => new Date();
    }

    call(...given: unknown[]) {
      return this.#pass("objectCalls", "call", given);
    }

    sweep() {
      return this.#pass("objectCalls", "sweep", []);
    }

    override fetch(request: Request) {
      return this.#pass("objectCalls", "fetch", [request]);
    }

    ring() {
      return this.#pass("alarms", "alarm", []);
    }

    override async webSocketMessage(...given: unknown[]) {
      begin("transcripts, live");
      await this.#pass("socketMessages", "webSocketMessage", given);
      heard.socketMessages++;
    }

    #pass(billedAs: keyof Usage, method: string, given: unknown[]) {
      charge(billedAs);
      return inObject.run(true, async () => {
        const hasHibernated = Date.now() - this.#lastEventAt >= HIBERNATES_MS;
        this.#lastEventAt = Date.now();
        if (hasHibernated) this.#product = new Product(this.ctx, meterBindings(this.env));
        await this.#started;
        try {
          return await this.#product[method](...given);
        } finally {
          this.#countRows();
        }
      });
    }
  };
}
