import { Pencil } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { Link } from "wouter";
import type { InboxItem } from "../../protocol/inbox.ts";
import { Reasons } from "../lessons/Reasons.tsx";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { LampGlass, type Signal } from "../ui/Lamp.tsx";
import { Loading } from "../ui/Pending.tsx";
import { Time } from "../ui/Time.tsx";
import { type Answer, answersTo } from "./answers.ts";
import type { InboxRow } from "./rows.ts";

const ApprovalInInbox = lazy(() => import("../approvals/ApprovalInInbox.tsx"));
const PublicationInInbox = lazy(() => import("../publishing/PublicationInInbox.tsx"));

interface InboxEntryProps {
  row: InboxRow;
  boardName: string | undefined;
  /** Called before an answer is sent. */
  hold: () => void;
}

export function InboxEntry({ row: { item, isGone }, boardName, hold }: InboxEntryProps) {
  const { aspect, word } = signalOf(item);
  const source = [boardName, "ticketId" in item && `#${item.ticketId}`].filter(Boolean).join(" ");
  return (
    <li className="lamp-row inbox-entry" data-kind={item.kind} data-gone={isGone}>
      <LampGlass aspect={isGone ? "dark" : aspect} />
      <div className="lamp-row-text">
        <Link href={item.path} className="row-link">
          {item.title}
        </Link>
        <p className="soft small">
          <span className="inbox-kind" data-aspect={isGone ? "dark" : aspect}>
            {word}
          </span>
          {source && ` · ${source}`} · <Time at={item.since} />
        </p>
        {item.kind === "lesson" && <Reasons {...item} />}
        {!["approval", "lesson", "publication"].includes(item.kind) && (
          <p className="soft small inbox-detail">{item.detail}</p>
        )}
      </div>
      {item.kind === "publication" && item.publicationId !== null && (
        <Suspense fallback={<Loading />}>
          <PublicationInInbox key={item.since} id={item.publicationId} hold={hold} />
        </Suspense>
      )}
      {item.kind === "approval" ? (
        <Suspense fallback={<Loading />}>
          <ApprovalInInbox slug={item.board} id={item.approvalId} hold={hold} />
        </Suspense>
      ) : (
        <Answers item={item} isGone={isGone} hold={hold} />
      )}
    </li>
  );
}

function signalOf(item: InboxItem): Signal {
  switch (item.kind) {
    case "alert":
      return item.severity === "critical"
        ? { aspect: "stop", word: "Critical alert" }
        : { aspect: "caution", word: "Warning" };
    case "approval":
      return { aspect: "caution", word: "Approval" };
    case "publication":
      return { aspect: item.state === "pending" ? "caution" : "stop", word: "Publishing" };
    case "blocked":
      return { aspect: "caution", word: "Blocked" };
    case "review":
      if (item.merge) return { aspect: "clear", word: "Ready to merge" };
      return item.finish ? { aspect: "clear", word: "To review" } : { aspect: "caution", word: "Needs a decision" };
    case "lesson":
      return { aspect: "caution", word: item.agent ? `Lesson for ${item.agent}` : "Lesson" };
    case "held":
      return { aspect: "moving", word: "Held from GitHub" };
    case "messages":
      return item.state === "dead"
        ? { aspect: "caution", word: "Dead letters" }
        : { aspect: "moving", word: "Messages" };
    case "promotion":
      return { aspect: "moving", word: "Recurring lesson" };
    case "mention":
      return { aspect: "moving", word: `Mentioned by ${item.author}` };
  }
}

function Answers({ item, isGone, hold }: { item: Parameters<typeof answersTo>[0]; isGone: boolean; hold: () => void }) {
  const answers = answersTo(item, useMe().canEdit);
  const [outcome, setOutcome] = useState<string>();
  async function give(answer: Answer) {
    hold();
    await answer.send();
    setOutcome(answer.outcome);
  }
  if (answers.length === 0) return null;
  return (
    <div className="inbox-answers" data-answers={answers.length} aria-live="polite">
      {item.kind === "lesson" && !isGone && (
        <Link href={`${item.path}?edit=1`} className="button">
          <Pencil />
          Edit
        </Link>
      )}
      {isGone ? (
        <span className="soft">{outcome ?? "No longer waits"}</span>
      ) : (
        answers.map((answer) => (
          <ActionButton key={answer.verb} icon={answer.icon} action={() => give(answer)}>
            {answer.verb}
          </ActionButton>
        ))
      )}
    </div>
  );
}
