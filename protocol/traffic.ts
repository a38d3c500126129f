import * as z from "zod";
import { time } from "./fields.ts";

/** What every integration says of itself, so that one which has gone quiet does not pass for one that works. */
export const Traffic = z.object({
  lastDelivery: z.object({ at: time, what: z.string() }).nullable(),
  lastError: z.object({ at: time, what: z.string() }).nullable(),
});
export type Traffic = z.infer<typeof Traffic>;
