import { useQuery } from "@tanstack/react-query";
import { ArrowRight, BellOff, ChevronLeft, ExternalLink } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { Silence } from "../../protocol/alert-rules.ts";
import type { Alert, AlertSource } from "../../protocol/alerts.ts";
import { limits } from "../../protocol/limits.ts";
import { isRefusal } from "../api/errors.ts";
import { change, read } from "../api/queries.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Lamp } from "../ui/Lamp.tsx";
import { Pending } from "../ui/Pending.tsx";
import { Time } from "../ui/Time.tsx";
import { AlertActions } from "./AlertActions.tsx";
import { DeliveryList } from "./DeliveryList.tsx";
import { History } from "./History.tsx";
import { polled } from "./polling.ts";
import { Sightings, Standing } from "./Standing.tsx";
import { alertSignal } from "./signals.ts";
import { SilenceButton } from "./silences/SilenceButton.tsx";
import { Triage } from "./Triage.tsx";

const senders: Record<AlertSource, string> = {
  api: "the API",
  alertmanager: "Alertmanager",
  monitor: "a monitor",
  board: "its board",
  ticket: "a ticket",
  automation: "an automation",
  signalbox: "Signalbox itself",
};

export function AlertPage({ id }: { id: number }) {
  const query = useQuery({ ...read("getAlert", { id }), ...polled });
  const alert = query.data;
  if (isRefusal(query.error, "not-found") || isRefusal(query.error, "invalid-input")) {
    return (
      <Empty title="There is no such alert">
        <p>An alert is kept for 30 days after it ends.</p>
        <Link href="/alerts">See all alerts</Link>
      </Empty>
    );
  }
  return (
    <div className="page alert-page">
      <Link href="/alerts" className="button alert-back" data-look="quiet">
        <ChevronLeft /> All alerts
      </Link>
      <Pending query={query} />
      {alert && (
        <>
          <Summary alert={alert} />
          <Triage alert={alert} />
          <Details alert={alert} />
          {alert.deliveries.length > 0 && (
            <section className="stack tight" aria-label="Deliveries">
              <h2>Deliveries</h2>
              <DeliveryList deliveries={alert.deliveries} />
            </section>
          )}
          <History entries={alert.history} />
        </>
      )}
    </div>
  );
}

function Summary({ alert }: { alert: Alert }) {
  const signal = alertSignal(alert);
  return (
    <header className="alert-summary stack" data-aspect={signal.aspect}>
      <title>{`${alert.title} · Signalbox`}</title>
      <div className="stack tight">
        <Lamp {...signal} />
        <h1>{alert.title}</h1>
        <p role="status">
          <Standing alert={alert} />{" "}
          {alert.decision.kind === "no-channel" && <Link href="/alerts/channels">See the channels</Link>}
        </p>
        <p className="soft small">
          <Sightings alert={alert} />
        </p>
      </div>
      <AlertActions alert={alert} look="primary" />
      {useMe().canEdit && <LongerQuiet alert={alert} />}
    </header>
  );
}

function LongerQuiet({ alert: { id, state, board, severity, key } }: { alert: Alert }) {
  const [silence, setSilence] = useState<Silence | null>(null);
  const snooze = (hours: number) => (
    <ActionButton look="quiet" action={() => change("snoozeAlert", { id, seconds: hours * 3600 })}>
      Snooze {hours}h
    </ActionButton>
  );
  // With the severity, so that the same problem still speaks if it gets worse.
  const like = { board, severity, text: key.slice(0, limits.titleChars) };
  return (
    <div className="row alert-quiet">
      {state !== "resolved" && snooze(8)}
      {state !== "resolved" && snooze(24)}
      <SilenceButton
        like={like}
        onMade={setSilence}
        button={{ look: "quiet", icon: BellOff, children: "Silence alerts like this" }}
      />
      <p role="status">
        {silence && (
          <>
            Silenced. The <Link href="/alerts/silences">silence</Link> ends <Time at={silence.endsAt} />.
          </>
        )}
      </p>
    </div>
  );
}

function Details({ alert: { body, url, source, key } }: { alert: Alert }) {
  return (
    <section className="stack tight" aria-label="Details">
      <h2>Details</h2>
      <div className="panel padded stack">
        {body && <pre>{body}</pre>}
        {url && <Subject url={url} />}
        <p className="soft small">
          From {senders[source]}, under the key <code>{key}</code>
        </p>
      </div>
    </section>
  );
}

/** A sender's address shows its host, opens apart from the dashboard, and is no link unless it is a web address. */
function Subject({ url }: { url: string }) {
  const address = URL.canParse(url, location.origin) ? new URL(url, location.origin) : null;
  if (address?.origin === location.origin && url.startsWith("/")) {
    return (
      <Link href={url} className="alert-subject">
        Open what it is about <ArrowRight />
      </Link>
    );
  }
  if (!address || !["http:", "https:"].includes(address.protocol)) return <code>{url}</code>;
  return (
    <a href={address.href} className="alert-subject" target="_blank" rel="noopener noreferrer nofollow">
      Open on {address.host} <ExternalLink />
    </a>
  );
}
