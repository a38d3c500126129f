import { expect, test } from "vitest";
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
