import "./approvals.css";
import { useQuery } from "@tanstack/react-query";
import { Check, X } from "lucide-react";
import { Link } from "wouter";
import type { Approval } from "../../protocol/approvals.ts";
import { plural } from "../../protocol/words.ts";
import { read } from "../api/queries.ts";
import { approvalPath, BoardContext } from "../board/context.ts";
import { Markdown } from "../markdown/Markdown.tsx";
import { useMe } from "../shell/me.ts";
import { Button } from "../ui/Button.tsx";
import { Pending } from "../ui/Pending.tsx";
import { approvalSignals } from "./signals.ts";
import { type Decision, useDecision } from "./useDecision.ts";

/** An answer is about exact content, so the inbox shows all of it beside the buttons, and not its excerpt. */
export default function ApprovalInInbox({ slug, id, hold }: { slug: string; id: number; hold: () => void }) {
  const board = useQuery(read("getBoard", { slug }));
  const query = useQuery(read("getApproval", { slug, id }));
  const { canEdit } = useMe();
  const approval = query.data;
  if (!approval || !board.data) {
    return (
      <div className="approval-content">
        <Pending query={approval ? board : query} />
      </div>
    );
  }
  return (
    <BoardContext value={board.data}>
      {approval.content && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it
        <section className="approval-content" tabIndex={0} aria-label={`What “${approval.title}” asks`}>
          {approval.document && (
            <p>
              <Link href={approvalPath(slug, id)}>
                Revision {approval.document.revision}, with{" "}
                {plural(approval.document.openQuestions.length, "open question")}
              </Link>
            </p>
          )}
          <Markdown text={approval.content} />
        </section>
      )}
      {canEdit && <Answers approval={approval} hold={hold} />}
    </BoardContext>
  );
}

function Answers({ approval, hold }: { approval: Approval; hold: () => void }) {
  const { run, isPending } = useDecision(approval);
  const { state, decidedBy } = approval;
  function decide(decision: Decision["decision"]) {
    hold();
    run({ decision });
  }
  return (
    <div className="inbox-answers" data-answers={2} aria-live="polite">
      {state === "pending" ? (
        <>
          <Button look="danger" icon={X} aria-disabled={isPending} onClick={() => decide("rejected")}>
            Reject
          </Button>
          <Button icon={Check} aria-disabled={isPending} onClick={() => decide("approved")}>
            Approve
          </Button>
        </>
      ) : (
        <span className="soft">
          {approvalSignals[state]?.word} {decidedBy && `by ${decidedBy.name}`}
        </span>
      )}
    </div>
  );
}
