import { Coffee, OctagonPause, Play, RefreshCw } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { Link } from "wouter";
import type { Status } from "../../protocol/status.ts";
import { iso } from "../../protocol/time.ts";
import { plural } from "../../protocol/words.ts";
import { change } from "../api/queries.ts";
import { HALT_REASON } from "../boards/BoardRow.tsx";
import { useCommands } from "../commands/registry.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton, Button } from "../ui/Button.tsx";
import { LampGlass } from "../ui/Lamp.tsx";
import { Time } from "../ui/Time.tsx";
import { healthSignals } from "./health.ts";

const HaltReasonDialog = lazy(() => import("./HaltReasonDialog.tsx"));

interface HeadlineProps {
  status: Status | undefined;
  doubt: string | null;
  answeredAtMs: number;
  refresh: () => Promise<unknown>;
}

export function Headline({ status, doubt, answeredAtMs, refresh }: HeadlineProps) {
  const { canHaltAll } = useMe();
  const trusted = doubt === null ? status : undefined;
  const { aspect, word } = healthSignals[trusted?.health ?? "unknown"];
  const answered = <Time at={iso(answeredAtMs)} />;
  useCommands("Home", [{ title: "Check now", key: "r", action: refresh }]);
  return (
    <section className="headline" data-aspect={aspect} aria-label="Headline">
      <title>{`${word} · Signalbox`}</title>
      <LampGlass aspect={aspect} />
      <div className="grow">
        <h1 aria-live="polite">{trusted?.headline ?? "Status unknown"}</h1>
        {trusted ? (
          <p>
            {[...summarize(trusted)].map((part) => `${part} · `)}Checked {answered}
          </p>
        ) : (
          <p>
            {doubt} {status && <>What follows was last checked {answered}.</>}
          </p>
        )}
      </div>
      <div className="row">
        <Link href="/briefing" className="button">
          <Coffee />
          Briefing
        </Link>
        <ActionButton icon={RefreshCw} action={refresh}>
          Check now
        </ActionButton>
        {canHaltAll && trusted?.halt?.reason === HALT_REASON && <SayWhy />}
        {canHaltAll && trusted && trusted.boards.length > 0 && <HaltAll halted={trusted.halt !== null} />}
      </div>
    </section>
  );
}

function* summarize({ boards, inbox }: Status): Generator<string> {
  const runs = boards.reduce((sum, { work }) => sum + (work?.jobs.running ?? 0), 0);
  if (inbox.total > 0) yield `${inbox.total} in the inbox`;
  if (runs > 0) yield plural(runs, "live run");
}

/** Halting takes one tap, so the reason comes afterwards. */
function SayWhy() {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button aria-haspopup="dialog" onClick={() => setOpen(true)}>
        Say why
      </Button>
      <Suspense>{isOpen && <HaltReasonDialog close={() => setOpen(false)} />}</Suspense>
    </>
  );
}

function HaltAll({ halted }: { halted: boolean }) {
  const toggle = () => (halted ? change("resumeWorkspace", {}) : change("haltWorkspace", { reason: HALT_REASON }));
  const title = halted ? "Resume all" : "Halt all";
  useCommands("Home", [{ title, action: toggle }]);
  return (
    <ActionButton icon={halted ? Play : OctagonPause} action={toggle}>
      {title}
    </ActionButton>
  );
}
