import type { Readable } from "node:stream";

/** Text that the control plane accepts in a field of `maxChars`. What is too long loses its middle. */
export function fit(text: string, maxChars: number): string {
  const gap = "\n[…]\n";
  const half = Math.floor((maxChars - gap.length) / 2);
  const short = text.length <= maxChars ? text : text.slice(0, half) + gap + text.slice(-half);
  // A slice would keep all of a long text alive. The copy does not, and it replaces halves of surrogate pairs.
  return Buffer.from(short.replaceAll("\0", "\uFFFD")).toString();
}

/** Yields the whole lines of each chunk. Unlike readline, it never holds more than `maxChars` of an endless line. */
export async function* readLines(stream: Readable, maxChars: number): AsyncGenerator<string[]> {
  let open = "";
  for await (const chunk of stream.setEncoding("utf8") as AsyncIterable<string>) {
    const [first = "", ...rest] = chunk.split("\n");
    open += first.slice(0, Math.max(0, maxChars - open.length));
    const last = rest.pop();
    if (last === undefined) continue;
    yield [open, ...rest];
    open = last;
  }
  if (open) yield [open];
}

export const count = (amount: number, noun: string) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;
