import { refuse } from "../../protocol/refusal.ts";

export interface Bindings {
  DB: D1Database;
  BOARD: DurableObjectNamespace;
  WORKSPACE: DurableObjectNamespace;
  SIGNALBOX_ADMIN_TOKEN?: string;
}

export function adminSecret({ SIGNALBOX_ADMIN_TOKEN: secret }: Bindings): string {
  if (secret?.trim()) return secret.trim();
  throw refuse("not-configured", "Set the Worker's secret with `wrangler secret put SIGNALBOX_ADMIN_TOKEN`.");
}
