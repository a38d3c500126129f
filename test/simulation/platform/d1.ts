import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { SQLInputValue } from "node:sqlite";
import type { Network } from "./network.ts";
import { openSqlite } from "./sqlite.ts";

/** As much of D1 as Drizzle uses. Each statement, or batch of them, is a request over the network. */
export function openD1(network: Network, migrationsFolder: string) {
  const sqlite = openSqlite();
  for (const file of readdirSync(migrationsFolder).sort()) {
    if (file.endsWith(".sql")) sqlite.runScript(readFileSync(join(migrationsFolder, file), "utf8"));
  }
  const send = <Reply>(work: () => Reply) => network.request("d1", async () => sqlite.transactionSync(work));

  function prepare(sql: string, values: SQLInputValue[] = []) {
    const execute = () => ({ results: sqlite.query(sql, ...values) });
    const rows = () => sqlite.exec(sql, ...values).raw();
    return {
      execute,
      bind: (...bound: SQLInputValue[]) => prepare(sql, bound),
      run: () => send(execute),
      all: () => send(execute),
      raw: () => send(() => rows().toArray()),
    };
  }

  const batch = (statements: { execute(): unknown }[]) => send(() => statements.map(({ execute }) => execute()));
  return { sqlite, binding: { prepare, batch } };
}
