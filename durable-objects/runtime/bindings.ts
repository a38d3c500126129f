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
  /** With both, people can sign in through Cloudflare Access: the team's name, and its application's AUD tag. */
  SIGNALBOX_ACCESS_TEAM?: string;
  SIGNALBOX_ACCESS_AUD?: string;
}

export function adminSecret({ SIGNALBOX_ADMIN_TOKEN: secret }: Bindings): string {
  if (secret?.trim()) return secret.trim();
  throw refuse("not-configured", "Run `signalbox deploy`, which makes the Worker's secret SIGNALBOX_ADMIN_TOKEN.");
}
