import { limits } from "./limits.ts";

const encoder = new TextEncoder();

/** Cuts a list into parts that each fit one request, or one stored message. */
export function* inBatches<Item>(items: readonly Item[], maxItems = Number.POSITIVE_INFINITY): Generator<Item[]> {
  let batch: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    const itemBytes = encoder.encode(JSON.stringify(item)).length;
    if (batch.length >= maxItems || (batch.length > 0 && bytes + itemBytes > limits.requestBytes / 2)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(item);
    bytes += itemBytes;
  }
  if (batch.length > 0) yield batch;
}
