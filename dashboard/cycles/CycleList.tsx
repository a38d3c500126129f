import "./cycles.css";
import { Lightbulb } from "lucide-react";
import { Link } from "wouter";
import { cycleDeeds } from "../../protocol/cycle-words.ts";
import type { Cycle, CycleState } from "../../protocol/cycles.ts";
import { ticketPath, useBoard } from "../board/context.ts";
import { Markdown } from "../markdown/Markdown.tsx";
import { Lamp, LampGlass, type Signal } from "../ui/Lamp.tsx";
import { Time } from "../ui/Time.tsx";

export const cycleSignals: Record<CycleState, Signal> = {
  waiting: { aspect: "moving", word: "Waiting" },
  open: { aspect: "caution", word: "Still open" },
  settled: { aspect: "clear", word: "Settled" },
  dropped: { aspect: "dark", word: "Dropped" },
};

export function CycleList({ cycles, onTicket = false }: { cycles: Cycle[]; onTicket?: boolean }) {
  if (cycles.length === 0) return null;
  return (
    <ol className="panel cycles" aria-label="Cycles">
      {cycles.map((cycle) => (
        <CycleItem key={cycle.id} cycle={cycle} onTicket={onTicket} />
      ))}
    </ol>
  );
}

function CycleItem({ cycle, onTicket }: { cycle: Cycle; onTicket: boolean }) {
  const { slug } = useBoard();
  const { ticketId, ticketTitle, kind, stage, state, agent, by, text, directives, lesson, createdAt } = cycle;
  return (
    <li className="cycle">
      <div className="cycle-head">
        <div className="grow">
          {!onTicket && (
            <Link href={ticketPath(slug, ticketId)} className="cycle-ticket">
              #{ticketId} {ticketTitle}
            </Link>
          )}
          <p className="soft small">
            <strong>{by.name}</strong> {cycleDeeds[kind]} · {agent}'s {stage} · <Time at={createdAt} />
          </p>
        </div>
        <Lamp {...cycleSignals[state]} />
      </div>
      {text && (
        <blockquote>
          <Markdown text={text} />
        </blockquote>
      )}
      {directives.map(({ asked, response, open }, index) => (
        <div key={index} className="cycle-line">
          <LampGlass aspect={open ? "caution" : "clear"} />
          <div className="grow">
            <p>
              <strong>{open ? "Open" : "Done"}</strong>
              {asked && `: ${asked}`}
            </p>
            <div className="soft">
              <Markdown text={response} />
            </div>
          </div>
        </div>
      ))}
      {lesson && (
        <div className="cycle-line">
          <Lightbulb />
          <p className="grow">
            <strong>Lesson, {lesson.state}</strong>: {lesson.rule}
          </p>
        </div>
      )}
    </li>
  );
}
