import type { Allowances } from "../runtime/allowance.ts";
import type { Context } from "../runtime/context.ts";

export interface AlertsContext extends Context {
  /** Of reports, by credential. */
  allowances: Allowances;
  publicUrl: string | undefined;
}
