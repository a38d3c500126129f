import type { Context } from "../runtime/context.ts";

export interface AlertsContext extends Context {
  /** Each credential's allowance of reports. It is kept in memory: a restart forgives a flood, and costs no row. */
  allowances: Map<string, { reports: number; at: number }>;
}
