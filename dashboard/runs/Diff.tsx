import "./diff.css";
import { diffLines } from "diff";
import { endedLines, signedLines } from "./tool-calls.ts";

const MAX_EDITS = 1000;
const signs = { ins: "+", del: "-", span: " " };

export function Diff({ before, after }: { before: string; after: string }) {
  const parts = diffLines(endedLines(before), endedLines(after), { maxEditLength: MAX_EDITS }) ?? [
    { value: endedLines(before), added: false, removed: true },
    { value: endedLines(after), added: true, removed: false },
  ];
  return (
    <pre className="diff">
      {parts.map(({ value, added, removed }, index) => {
        const Part = added ? "ins" : removed ? "del" : "span";
        return <Part key={index}>{signedLines(signs[Part], value)}</Part>;
      })}
    </pre>
  );
}
