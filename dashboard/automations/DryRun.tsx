import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { Link } from "wouter";
import type { Automation, Forecast } from "../../protocol/automations.ts";
import { api, apiWithText, read } from "../api/queries.ts";
import { automationPath, ticketPath, useBoard } from "../board/context.ts";
import { TicketPicker } from "../ticket/TicketPicker.tsx";
import { sentence } from "../ui/format.ts";
import { Entry, Group } from "../ui/Group.tsx";
import { LampGlass } from "../ui/Lamp.tsx";
import { Pending } from "../ui/Pending.tsx";
import { useParam } from "../ui/param.ts";
import { SectionHead } from "../ui/Sections.tsx";
import { useSettled } from "../ui/settled.ts";
import { sayCondition, sayTrigger } from "./sentences.tsx";

interface DryRunProps {
  automations: Automation[];
  /** A file to try in place of the saved set. */
  unsaved?: string;
  /** The one automation to show. */
  only?: string;
}

export function DryRun(props: DryRunProps) {
  const [chosen, setChosen] = useParam("ticket");
  const ticketId = Number(chosen) || null;
  const pick = async (id: number) => setChosen(String(id));
  const button = { icon: Search, children: ticketId ? "Another ticket" : "Choose a ticket" };
  return (
    <section className="panel padded stack dry-run" aria-label="Dry run">
      <SectionHead title="Dry run" action={<TicketPicker title="Ticket to try" button={button} pick={pick} />}>
        What would fire for a ticket as it is now{props.unsaved !== undefined && ", with your unsaved edits"}. Nothing
        is changed or started.
      </SectionHead>
      {ticketId && <Forecasts key={ticketId} id={ticketId} {...props} />}
    </section>
  );
}

function Forecasts({ id, automations, unsaved, only }: DryRunProps & { id: number }) {
  const { slug } = useBoard();
  const text = useSettled(unsaved ?? "");
  const ticket = useQuery(read("getTicket", { slug, id })).data;
  const query = useQuery({
    queryKey: ["dryRunAutomations", { slug, id }, text],
    queryFn: () => (text ? apiWithText(text) : api).dryRunAutomations({ slug, id }),
    placeholderData: keepPreviousData,
  });
  const forecasts = query.data?.items.filter(({ automationId }) => only === undefined || automationId === only) ?? [];

  const entries = (fires: boolean) =>
    forecasts
      .filter((forecast) => forecast.fires === fires)
      .map((forecast) => {
        const saved = automations.find((each) => each.id === forecast.automationId);
        return (
          <Entry
            key={forecast.automationId}
            aspect={fires ? "clear" : "dark"}
            title={only ? verdict(forecast) : (saved?.name ?? forecast.automationId)}
            href={saved && !only ? `${automationPath(slug, saved.id)}&ticket=${id}` : undefined}
            detail={<Judgements forecast={forecast} automation={unsaved === undefined ? saved : undefined} />}
          />
        );
      });
  return (
    <>
      {ticket && (
        <p>
          <Link href={ticketPath(slug, id)}>
            #{id} {ticket.title}
          </Link>{" "}
          <span className="soft">
            · {ticket.status} · {ticket.assignee ?? "unassigned"}
          </span>
        </p>
      )}
      <Pending query={query} />
      {only === undefined ? (
        <>
          {query.data && entries(true).length === 0 && <strong>None would fire.</strong>}
          <Group title="Would fire">{entries(true)}</Group>
          <Group title="Would not fire">{entries(false)}</Group>
        </>
      ) : (
        <ul className="forecast">{[...entries(true), ...entries(false)]}</ul>
      )}
    </>
  );
}

const verdict = ({ fires }: Forecast) => (fires ? "It would fire" : "It would not fire");

/** Without `automation`, as for unsaved edits, its parts are known only by their places. */
function Judgements({ forecast, automation }: { forecast: Forecast; automation: Automation | undefined }) {
  const { trigger, conditions, stoppedBy } = forecast;
  const judgements = [
    { place: "trigger", asks: automation ? <>When {sayTrigger(automation.trigger)}</> : "Trigger", ...trigger },
    ...conditions.map((judgement, index) => {
      const condition = automation?.conditions[index];
      const asks = condition ? <>If {sayCondition(condition)}</> : `Condition ${index + 1}`;
      return { place: `conditions[${index}]`, asks, ...judgement };
    }),
  ];
  return (
    <ul className="judgements">
      {stoppedBy === "enabled" && (
        <li data-stops="">
          <LampGlass aspect="caution" />
          It is turned off.
        </li>
      )}
      {judgements.map(({ place, asks, holds, why }) => (
        <li key={place} data-stops={place === stoppedBy ? "" : undefined}>
          <LampGlass aspect={holds ? "clear" : place === stoppedBy ? "caution" : "dark"} />
          <span>
            {asks}: {holds ? "yes" : "no"}. {!holds && sentence(why)}
          </span>
        </li>
      ))}
    </ul>
  );
}
