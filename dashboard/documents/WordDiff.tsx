import { diffWords } from "diff";
import { useMemo } from "react";
import { Diff } from "../runs/Diff.tsx";

/** Past this the text is rewritten rather than edited, and reads better by the line. */
const MAX_EDITS = 600;

/** In prose a line is a whole paragraph, in which one changed word would be hard to find. */
export function WordDiff({ before, after }: { before: string; after: string }) {
  const parts = useMemo(() => diffWords(before, after, { maxEditLength: MAX_EDITS }), [before, after]);
  if (!parts) return <Diff before={before} after={after} />;
  return (
    <p className="word-diff">
      {parts.map(({ value, added, removed }, index) => {
        const Part = added ? "ins" : removed ? "del" : "span";
        return <Part key={index}>{value}</Part>;
      })}
    </p>
  );
}
