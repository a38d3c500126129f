import { useInfiniteQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { Link } from "wouter";
import type { Automation, Firing, Step } from "../../protocol/automations.ts";
import { change, readPages, SLOW_POLL_MS } from "../api/queries.ts";
import { ReleaseButton } from "../board/Brakes.tsx";
import { approvalPath, jobPath, ticketPath, useBoard } from "../board/context.ts";
import { describeCause } from "../ledger/causes.ts";
import { useMe } from "../shell/me.ts";
import { TicketSearch } from "../ticket/TicketPicker.tsx";
import { ActionButton } from "../ui/Button.tsx";
import { DialogButton } from "../ui/Dialog.tsx";
import { Fold } from "../ui/Fold.tsx";
import { Lamp, LampGlass } from "../ui/Lamp.tsx";
import { MorePages } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { Time } from "../ui/Time.tsx";
import { useStates } from "./AutomationList.tsx";
import { inWords, typeNames } from "./forms/wording.ts";
import { signalOf } from "./signals.ts";

export function Firings({ automation: { id } }: { automation: Automation }) {
  const { slug } = useBoard();
  const nextAt = useStates().data?.items.find((state) => state.id === id)?.nextAt;
  const firings = useInfiniteQuery({
    ...readPages("listFirings", { slug, automationId: id, limit: 10 }),
    refetchInterval: SLOW_POLL_MS,
  });
  return (
    <section className="panel padded stack" aria-label="Recent firings">
      <SectionHead title="Recent firings" action={useMe().isAdmin && <RunNow id={id} />}>
        {nextAt && (
          <>
            Next <Time at={nextAt} />.{" "}
          </>
        )}
        {firings.data?.length === 0 ? (
          "It has not fired."
        ) : (
          <Link href={`/boards/${slug}/ledger?${new URLSearchParams({ automationId: id })}`}>
            Its jobs in the ledger
          </Link>
        )}
      </SectionHead>
      <ol className="firings">
        {firings.data?.map((firing, index) => (
          <FiringRow key={firing.id} firing={firing} startOpen={index === 0} />
        ))}
      </ol>
      <MorePages query={firings} />
    </section>
  );
}

function RunNow({ id }: { id: string }) {
  const { slug } = useBoard();
  const fire = (ticketId?: number) => change("fireAutomation", { slug, id, ticketId });
  return (
    <DialogButton title={`Run ${id} now`} button={{ icon: Play, children: "Run now" }}>
      {(close) => (
        <>
          <p>Its saved actions are carried out, whatever its trigger and conditions say. Choose a ticket, or none.</p>
          <ActionButton action={() => fire().then(close)}>Run without a ticket</ActionButton>
          <TicketSearch pick={(ticketId) => fire(ticketId).then(close)} />
        </>
      )}
    </DialogButton>
  );
}

function FiringRow({ firing, startOpen }: { firing: Firing; startOpen: boolean }) {
  const { slug } = useBoard();
  const { ticketId, cause, steps, state, createdAt } = firing;
  const summary = (
    <>
      <Lamp {...signalOf(firing)} />
      <span className="soft grow">{ticketId !== null && `#${ticketId}`}</span>
      <span className="soft small">
        <Time at={createdAt} />
      </span>
    </>
  );
  return (
    <li>
      <Fold summary={summary} startOpen={startOpen || state === "held"}>
        <div className="firing small">
          <p className="soft">
            {describeCause(cause)}
            {ticketId !== null && (
              <>
                {" · "}
                <Link href={ticketPath(slug, ticketId)}>Open #{ticketId}</Link>
              </>
            )}
          </p>
          <ol className="judgements">
            {steps.map((step, index) => (
              <StepRow key={index} step={step} />
            ))}
          </ol>
          {state === "held" && <ReleaseButton brake="depth" />}
        </div>
      </Fold>
    </li>
  );
}

function StepRow({ step }: { step: Step }) {
  const { slug } = useBoard();
  const { type, detail, jobId, approvalId } = step;
  const { aspect, word } = signalOf(step);
  const href = jobId ? jobPath(slug, jobId) : approvalId && approvalPath(slug, approvalId);
  return (
    <li>
      <LampGlass aspect={aspect} />
      <div>
        <strong>{typeNames.action[type] ?? inWords(type)}</strong>
        <span className={step.state === "succeeded" ? "unseen" : undefined}>: {word.toLowerCase()}</span>
        <p className="soft">{href ? <Link href={href}>{detail || "Open"}</Link> : detail}</p>
      </div>
    </li>
  );
}
