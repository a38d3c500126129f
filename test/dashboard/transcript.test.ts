import { expect, test } from "vitest";
import { findSteps } from "../../dashboard/runs/plain-text.ts";
import { advance, atEntry, atTime } from "../../dashboard/runs/replay.ts";
import { mergeEntries, toSteps } from "../../dashboard/runs/steps.ts";
import { describeCall } from "../../dashboard/runs/tool-calls.ts";
import type { LogEntry } from "../../protocol/logs.ts";

const entry = (seq: number, more: Partial<LogEntry> = {}): LogEntry => ({
  seq,
  at: "2026-01-01T00:00:00Z",
  kind: "text",
  text: `line ${seq}`,
  ...more,
});
const gaps = (entries: LogEntry[]) => toSteps(entries).map(({ entry, missing }) => [entry.seq, missing]);

test("a gap between stored and live entries shows until storage fills it, and nothing shows twice", () => {
  const live = [entry(3), entry(4)];
  expect(gaps(mergeEntries([entry(0)], live))).toEqual([
    [0, 0],
    [3, 2],
    [4, 0],
  ]);
  expect(
    gaps(
      mergeEntries(
        [0, 1, 2, 3].map((seq) => entry(seq)),
        live,
      ),
    ),
  ).toEqual([0, 1, 2, 3, 4].map((seq) => [seq, 0]));
});

test("results fold into their own calls in any order, and one whose call is missing still shows", () => {
  const steps = toSteps([
    entry(0, { kind: "tool-call", toolUseId: "a" }),
    entry(1, { kind: "tool-call", toolUseId: "b" }),
    entry(2, { kind: "tool-result", toolUseId: "b" }),
    entry(3, { kind: "tool-result", toolUseId: "a" }),
    entry(4, { kind: "tool-result", toolUseId: "c" }),
  ]);
  expect(steps.map(({ entry, result }) => [entry.seq, result?.seq])).toEqual([
    [0, 3],
    [1, 2],
    [4, undefined],
  ]);
});

test("an edit reads as a diff of a short path, and an input that was cut reads as it came", () => {
  const text = JSON.stringify({ file_path: "/state/worktrees/12/src/a.ts", old_string: "x", new_string: "y" });
  expect(describeCall(entry(0, { tool: "Edit", text }))).toEqual({
    tool: "Edit",
    subject: "src/a.ts",
    edit: { before: "x", after: "y" },
  });
  expect(describeCall(entry(0, { tool: "Edit", text: text.slice(0, 30) })).input).toBe(text.slice(0, 30));
});

test("a command's long output is split into steps of bounded size, and none of it is lost", () => {
  const entries = Array.from({ length: 5000 }, (_, seq) => entry(seq, { kind: "output" }));
  const texts = toSteps(entries).map(({ entry }) => entry.text);
  expect(Math.max(...texts.map((text) => text.length))).toBeLessThan(9000);
  expect(texts.join("\n")).toBe(entries.map(({ text }) => text).join("\n"));
});

test("a search takes the words as typed, and finds them as they are shown, not as JSON spells them", () => {
  const steps = toSteps([
    entry(0, { kind: "tool-call", tool: "Bash", toolUseId: "a", text: JSON.stringify({ command: 'echo "a.b"' }) }),
    entry(1, { kind: "tool-result", toolUseId: "a", text: "Saved (1)" }),
    entry(2, { text: "axb command" }),
  ]);
  const found = ['"A.B"', "a.b", "saved (", "command", ""].map((words) => findSteps(steps, words));
  expect(found).toEqual([[0], [0], [0], [1], []]);
});

test("a replay goes by the entries' own times, can skip a pause, and never runs backwards", () => {
  const entries = [0, 0, 2, 600, 1, 601].map((seconds, seq) =>
    entry(seq, { at: new Date(seconds * 1000).toISOString() }),
  );
  expect([0, 1999, 2000].map((ms) => atTime(entries, ms).shown)).toEqual([2, 2, 3]);
  expect(atEntry(entries, 1)).toEqual({ shown: 1, clockMs: 0 });
  expect(advance(entries, atEntry(entries, 3), 100, Infinity)).toEqual({ shown: 3, clockMs: 2100 });
  expect(advance(entries, atEntry(entries, 3), 100, 1000)).toEqual({ shown: 3, clockMs: 599_000 });
  expect(advance(entries, atEntry(entries, 5), 100, Infinity).shown).toBe(5);
});
