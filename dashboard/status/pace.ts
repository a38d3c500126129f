import { MINUTE } from "../../protocol/time.ts";

/** How often Home reads the status. Each read asks every object, so this weighs on the bill: see docs/cost.md. */
export const STATUS_POLL_MS = MINUTE;
