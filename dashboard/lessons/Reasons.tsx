import "./lessons.css";
import type { LessonWords } from "../../protocol/lessons.ts";

/** As plain text, which is what an agent is given: Markdown could hide a part of it from whoever accepts it. */
export function Reasons({ why, appliesWhen }: Omit<LessonWords, "rule">) {
  const given = Object.entries({ Why: why, When: appliesWhen }).filter(([, text]) => text);
  if (given.length === 0) return null;
  return (
    <dl className="lesson-reasons">
      {given.map(([label, text]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}
