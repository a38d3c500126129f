import { charge } from "./account.ts";

/** Counts rows by the cursors' own counters, which are what Cloudflare bills. Gives the function that adds them up. */
export function meterRows({ sql, kv }: DurableObjectStorage): () => void {
  const [exec, get] = [sql.exec.bind(sql), kv.get.bind(kv)];
  const cursors: { rowsRead: number; rowsWritten: number }[] = [];

  sql.exec = (query, ...values) => {
    const cursor = exec(query, ...values);
    cursors.push(cursor);
    return cursor;
  };
  kv.get = (key) => {
    charge("objectRowsRead");
    return get(key);
  };

  return () => {
    for (const { rowsRead, rowsWritten } of cursors.splice(0)) {
      charge("objectRowsRead", rowsRead);
      charge("objectRowsWritten", rowsWritten);
    }
  };
}

/** Keeps the alarm in `alarms`, where the benchmark's clock can ring it. */
export function meterAlarm(storage: DurableObjectStorage, alarms: Map<string, number>, address: string): void {
  storage.getAlarm = async () => {
    charge("objectRowsRead");
    return alarms.get(address) ?? null;
  };
  storage.setAlarm = async (at) => {
    charge("objectRowsWritten");
    alarms.set(address, Number(at));
  };
  storage.deleteAlarm = async () => {
    charge("objectRowsWritten");
    alarms.delete(address);
  };
}
