import { queryOptions } from "@tanstack/react-query";
import { SECOND } from "../../protocol/time.ts";
import { api, read } from "../api/queries.ts";

export const PATIENCE_MS = 15 * SECOND;

/** One read serves Home and the top bar, since it asks every board and so is the dearest that there is. */
export const statusQuery = queryOptions({
  ...read("getStatus", {}),
  queryFn: () => api.getStatus({}, { signal: AbortSignal.timeout(PATIENCE_MS) }),
  // Retrying would keep the last answer standing.
  retry: false,
});
