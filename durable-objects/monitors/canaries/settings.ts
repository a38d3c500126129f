import { CanaryFields } from "../../../protocol/monitors.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { validate } from "../../../protocol/validate.ts";
import type { Context } from "../../runtime/context.ts";
import type { CanaryWatch } from "../schema.ts";

const defaults: Omit<CanaryWatch, "url"> = {
  kind: "canary",
  intervalSeconds: 300,
  timeoutSeconds: 10,
  expectedStatuses: [],
  maxLatencyMs: null,
  markers: [],
  jsonChecks: [],
  headerChecks: [],
  failuresToDown: 3,
  successesToUp: 2,
  showsRevision: false,
  siteIsDown: false,
  lacksAllMarkers: false,
  days: [],
};

export function changeCanary(ctx: Context, watch: CanaryWatch | null, changes: Partial<CanaryFields>): CanaryWatch {
  const fields = validate(CanaryFields, { ...defaults, ...watch, ...changes });
  if (fields.url === watch?.url) return { ...watch, ...fields };
  // The control plane can reach hosts that the person cannot.
  if (ctx.actor.role !== "admin") throw refuse("forbidden", "Only an admin may set the address that a canary probes.");
  return { ...defaults, ...fields };
}
