import { useQuery } from "@tanstack/react-query";
import type { TimelineEntry } from "../../protocol/events.ts";
import type { Run } from "../../protocol/runs.ts";
import type { Comment, Ticket } from "../../protocol/tickets.ts";
import { readAll } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { Markdown } from "../markdown/Markdown.tsx";
import { Avatar } from "../ui/Avatar.tsx";
import { Pending } from "../ui/Pending.tsx";
import { Time } from "../ui/Time.tsx";
import { narrate } from "./narration.ts";
import { useReading } from "./reading.ts";

/** `shownRun` is open above, so the comment that repeats its summary shrinks to a line. */
export function Timeline({ ticket, shownRun }: { ticket: Ticket; shownRun: Run | undefined }) {
  const timeline = useQuery(readAll("getTimeline", { slug: useBoard().slug, id: ticket.id }));
  useReading(ticket, timeline.data?.at(-1)?.seq);
  const repeat = timeline.data?.findLast(({ comment }) => comment && shownRun && repeats(comment, shownRun));
  return (
    <section className="stack activity" aria-label="Activity">
      <h3>Activity</h3>
      <Pending query={timeline} />
      <ol className="timeline">
        {timeline.data?.map((entry) => (
          <Entry key={entry.seq} entry={entry} isRepeat={entry === repeat} />
        ))}
      </ol>
    </section>
  );
}

const repeats = ({ author, body }: Comment, { agent, summary }: Run) =>
  author.kind === "agent" && author.name === agent && body.trim() === summary?.trim();

function Entry({ entry, isRepeat }: { entry: TimelineEntry; isRepeat: boolean }) {
  const { comment } = entry;
  if (comment && !isRepeat) {
    return (
      <li className="timeline-comment">
        <Avatar {...comment.author} />
        <div className="row">
          <strong>{comment.author.name}</strong>
          <span className="soft small">
            <Time at={comment.createdAt} />
          </span>
          {comment.note && comment.author.kind === "person" && <span className="chip">Note</span>}
        </div>
        <Markdown text={comment.body} />
      </li>
    );
  }
  const line = comment ? { who: comment.author.name, did: "finished, with the summary above" } : narrate(entry);
  return (
    line && (
      <li className="timeline-line soft small">
        <strong>{line.who}</strong> {line.did} · <Time at={entry.at} />
      </li>
    )
  );
}
