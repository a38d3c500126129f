import { limits } from "./limits.ts";

const encoder = new TextEncoder();

/** Cuts a list into parts that each fit one request, or one stored message. */
export function* inBatches<Item>(items: readonly Item[], maxItems = Number.POSITIVE_INFINITY): Generator<Item[]> {
  let batch: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    batch.push(item);
    bytes += encoder.encode(JSON.stringify(item)).length;
    if (batch.length < maxItems && bytes < limits.requestBytes / 2) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
