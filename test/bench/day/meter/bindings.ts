import type { Bindings } from "../../../../durable-objects/runtime/bindings.ts";
import { charge, chargeWait } from "./account.ts";

function counted<Result extends D1Result>(result: Result): Result {
  charge("d1RowsRead", result.meta.rows_read);
  charge("d1RowsWritten", result.meta.rows_written);
  return result;
}

function meterStatement(query: string, statement: D1PreparedStatement) {
  async function all() {
    chargeWait("innerWaits");
    return counted(await statement.all());
  }
  return {
    statement,
    bind: (...values: unknown[]) => meterStatement(query, statement.bind(...values)),
    all,
    run: all,
    // D1 gives no counts with raw rows, and named ones lose a join's columns that share a name.
    async raw() {
      const { results } = await all();
      return / join /.test(query) ? statement.raw() : results.map(Object.values);
    },
  };
}

const meterDatabase = (database: D1Database) => ({
  prepare: (query: string) => meterStatement(query, database.prepare(query)),
  async batch(metered: { statement: D1PreparedStatement }[]) {
    chargeWait("innerWaits");
    return (await database.batch(metered.map(({ statement }) => statement))).map(counted);
  },
});

const meterNamespace = (namespace: DurableObjectNamespace) => ({
  getByName(name: string) {
    chargeWait("innerWaits");
    return namespace.getByName(name);
  },
});

/** They have only what the product uses, so anything new fails here and cannot go uncounted. */
export const meterBindings = (env: Bindings) => ({
  ...env,
  DB: meterDatabase(env.DB),
  BOARD: meterNamespace(env.BOARD),
  MONITORS: meterNamespace(env.MONITORS),
  ALERTS: meterNamespace(env.ALERTS),
  WORKSPACE: meterNamespace(env.WORKSPACE),
});

const { fetch } = globalThis;
globalThis.fetch = (...request) => {
  chargeWait("outerWaits");
  return fetch(...request);
};
