/** From what was counted to what Cloudflare bills, and what its free plan allows in a day. */
import { SECOND } from "../../../protocol/time.ts";
import type { Usage } from "./usage.ts";

const SOCKET_MESSAGES_PER_REQUEST = 20;
const OBJECT_GB = 0.128;

/** Assumed, and generously: time on this machine says nothing of Cloudflare's. No two events are taken to overlap. */
const awakeMs = { call: 100, socketMessage: 20, innerWait: 250, outerWait: SECOND };

function gigabyteSeconds(used: Usage): number {
  const ms =
    (used.objectCalls + used.alarms) * awakeMs.call +
    used.socketMessages * awakeMs.socketMessage +
    used.innerWaits * awakeMs.innerWait +
    used.outerWaits * awakeMs.outerWait +
    used.timerMs;
  return (ms / SECOND) * OBJECT_GB;
}

export const quotas: Record<string, { free: number; billed(used: Usage): number }> = {
  "Worker requests": { free: 100_000, billed: (used) => used.workerRequests },
  "object requests": {
    free: 100_000,
    billed: (used) =>
      used.objectCalls + used.alarms + (used.socketMessages + used.socketPings) / SOCKET_MESSAGES_PER_REQUEST,
  },
  "rows read": { free: 5_000_000, billed: (used) => used.objectRowsRead },
  "rows written": { free: 100_000, billed: (used) => used.objectRowsWritten },
  "GB-s": { free: 13_000, billed: gigabyteSeconds },
  "D1 read": { free: 5_000_000, billed: (used) => used.d1RowsRead },
  "D1 written": { free: 100_000, billed: (used) => used.d1RowsWritten },
};
