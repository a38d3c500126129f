import { refuse } from "../../protocol/refusal.ts";

export interface Bindings {
  DB: D1Database;
  BOARD: DurableObjectNamespace;
  MONITORS: DurableObjectNamespace;
  ALERTS: DurableObjectNamespace;
  WORKSPACE: DurableObjectNamespace;
  /** The address at which people reach Signalbox, when a tunnel or proxy hides it from the Worker. */
  SIGNALBOX_PUBLIC_URL?: string;
  SIGNALBOX_ADMIN_TOKEN?: string;
}

export function adminSecret({ SIGNALBOX_ADMIN_TOKEN: secret }: Bindings): string {
  if (secret?.trim()) return secret.trim();
  throw refuse("not-configured", "Set the Worker's secret with `wrangler secret put SIGNALBOX_ADMIN_TOKEN`.");
}
