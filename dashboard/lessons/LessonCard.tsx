import { Link } from "wouter";
import type { Lesson } from "../../protocol/lessons.ts";
import { plural } from "../../protocol/words.ts";
import { ticketPath } from "../board/context.ts";
import { Lamp } from "../ui/Lamp.tsx";
import { Time } from "../ui/Time.tsx";
import { LessonActions } from "./LessonActions.tsx";
import { Reasons } from "./Reasons.tsx";
import { lessonSignals, ownerOf } from "./words.ts";

export function LessonCard({ lesson }: { lesson: Lesson }) {
  const { board, rule, state, offered, author, ticketId, createdAt, expiresAt, decidedBy, promotionTicketId } = lesson;
  const signal = offered ? { aspect: "moving" as const, word: "Keeps recurring" } : lessonSignals[state];
  const ticket = (id: number) => <Link href={ticketPath(board, id)}>#{id}</Link>;
  return (
    <article className="lesson panel" data-aspect={signal?.aspect} aria-label={rule}>
      <div className="row small">
        <Lamp {...(state === "proposed" ? { aspect: "caution", word: "Proposed lesson" } : signal)} />
        <Marks lesson={lesson} />
      </div>
      <p className="lesson-rule">{rule}</p>
      <Reasons {...lesson} />
      <div className="lesson-foot">
        <p className="soft small grow">
          By {author.name} {ticketId && <>on {ticket(ticketId)}</>} <Time at={createdAt} />
          {expiresAt && (
            <>
              {" · "}expires <Time at={expiresAt} />
            </>
          )}
          {decidedBy && decidedBy.name !== author.name && ` · decided by ${decidedBy.name}`}
          {promotionTicketId && <> · promoted in {ticket(promotionTicketId)}</>}
        </p>
        <LessonActions lesson={lesson} />
      </div>
    </article>
  );
}

export function Marks({ lesson }: { lesson: Lesson }) {
  return (
    <>
      <span className="chip">for {ownerOf(lesson)}</span>
      {lesson.always && <span className="chip">every run</span>}
      {lesson.recurrences > 0 && <span className="chip">{plural(lesson.recurrences, "recurrence")}</span>}
    </>
  );
}
