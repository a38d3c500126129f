import { diffLines } from "diff";

const MAX_EDITS = 1000;
const signs = { ins: "+", del: "-", span: " " };
const ended = (text: string) => (text === "" || text.endsWith("\n") ? text : `${text}\n`);

export function Diff({ before, after }: { before: string; after: string }) {
  const parts = diffLines(ended(before), ended(after), { maxEditLength: MAX_EDITS }) ?? [
    { value: ended(before), added: false, removed: true },
    { value: ended(after), added: true, removed: false },
  ];
  return (
    <pre className="diff">
      {parts.map(({ value, added, removed }, index) => {
        const Part = added ? "ins" : removed ? "del" : "span";
        const signed = value.replace(/[^\n]*\n/g, (line) => `${signs[Part]} ${line}`);
        return <Part key={index}>{signed}</Part>;
      })}
    </pre>
  );
}
