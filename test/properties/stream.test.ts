import { Readable } from "node:stream";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { linesOf } from "../../runner/claude/entries.ts";
import { parseEvent } from "../../runner/claude/events.ts";
import { fit, readLines } from "../../runner/text.ts";
import { holds } from "./seed.ts";

const awkward = fc.constantFrom("\n", "\r", "\u2028", '"', "\\", "é", "😀", "\uFEFF");
const text = fc.string({ unit: fc.oneof(awkward, fc.string({ unit: "binary", maxLength: 1 })) }).filter(Boolean);
const chunkSizes = fc.array(fc.integer({ min: 1, max: 100 }), { minLength: 1 });

/** Cuts between bytes, and so within characters too. */
async function read(whole: string, sizes: number[], maxChars = 1_000_000): Promise<string[]> {
  const chunks = [];
  for (let rest = Buffer.from(whole); rest.length > 0; rest = rest.subarray(chunks.at(-1).length)) {
    chunks.push(rest.subarray(0, sizes[chunks.length % sizes.length]));
  }
  const stream = Readable.from(chunks, { objectMode: false, highWaterMark: 1 });
  return (await Array.fromAsync(readLines(stream, maxChars))).flat();
}

const from = (type: string, block: object) => JSON.stringify({ type, message: { content: [block] }, later: [1] });

/** A line of the CLI's, with what a person should then see. */
const spoken = fc.oneof(
  text.map((text) => ({ line: from("assistant", { type: "text", text }), shown: [{ kind: "text", text }] })),
  text.map((text) => ({
    line: from("assistant", { type: "thinking", thinking: text }),
    shown: [{ kind: "thinking", text }],
  })),
  text.map((command) => ({
    line: from("assistant", { type: "tool_use", id: "t1", name: "Bash", input: { command } }),
    shown: [{ kind: "tool-call", text: JSON.stringify({ command }), tool: "Bash", toolUseId: "t1" }],
  })),
  fc.tuple(text, fc.boolean(), fc.boolean()).map(([text, failed, inParts]) => {
    const content = inParts ? [{ type: "text", text }] : text;
    return {
      line: from("user", { type: "tool_result", tool_use_id: "t1", is_error: failed, content }),
      shown: [{ kind: "tool-result", text, toolUseId: "t1", failed }],
    };
  }),
);

const junk = fc
  .oneof(
    text.map((each) => each.replaceAll("\n", "")),
    fc.json(),
    fc.tuple(spoken, fc.integer({ min: 1, max: 60 })).map(([{ line }, lost]) => line.slice(0, -lost)),
    fc.constantFrom("", from("unheard-of", { type: "text", text: "x" }), '{"type":"system","subtype":"new"}'),
  )
  .map((line) => ({ line, shown: [] }));

test("the transcript is what was said, however the stream is cut and whatever junk lies between", async () => {
  const lineEnd = fc.constantFrom("\n", "\r\n");
  await holds(
    fc.asyncProperty(
      fc.array(fc.oneof(spoken, junk)),
      lineEnd,
      fc.boolean(),
      chunkSizes,
      async (parts, end, isEnded, sizes) => {
        const lines = await read(parts.map(({ line }) => line).join(end) + (isEnded ? end : ""), sizes);
        const events = lines.map(parseEvent).filter(Boolean);
        expect(events.flatMap(linesOf)).toEqual(parts.flatMap(({ shown }) => shown));
      },
    ),
  );
});

test("a line past the limit is cut, and costs no other line", async () => {
  const lines = fc.array(fc.string({ minLength: 1, maxLength: 300, size: "max" }));
  await holds(
    fc.asyncProperty(lines, chunkSizes, async (written, sizes) => {
      expect(await read(written.join("\n"), sizes, 100)).toEqual(written.map((line) => line.slice(0, 100)));
    }),
    100,
  );
});

test("an event with any value in any field gives text or nothing", async () => {
  const fields = ["content", "text", "thinking", "input", "name", "id", "is_error", "tool_use_id"];
  await holds(
    fc.property(spoken, fc.constantFrom(...fields), fc.jsonValue(), ({ line }, field, value) => {
      const changed = JSON.parse(line);
      changed.message.content[0][field] = value;
      const event = parseEvent(JSON.stringify(changed));
      for (const { text, tool = "", toolUseId = "" } of event ? linesOf(event) : []) {
        expect([text, tool, toolUseId].map((each) => typeof each)).toEqual(["string", "string", "string"]);
      }
    }),
  );
});

test("fitted text is within its limit and whole characters, and is unchanged if it already was", async () => {
  const units = fc.string({ unit: fc.constantFrom("a", "😀", "\uD83D", "\0", "\n"), maxLength: 60, size: "max" });
  await holds(
    fc.property(units, fc.integer({ min: 10, max: 80 }), (given, maxChars) => {
      const isFit = (each: string) => each.length <= maxChars && each.isWellFormed() && !each.includes("\0");
      const fitted = fit(given, maxChars);
      expect(isFit(fitted)).toBe(true);
      expect(fitted === given).toBe(isFit(given));
    }),
  );
});
