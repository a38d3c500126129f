import "./publishing.css";
import { useQuery } from "@tanstack/react-query";
import { KeyRound, Pause, Pencil, Play, Plus, Trash2 } from "lucide-react";
import { Link } from "wouter";
import { describeDestination, describeRules } from "../../protocol/publishing-words.ts";
import type { Queue } from "../../protocol/queues.ts";
import { SECOND } from "../../protocol/time.ts";
import { duration, plural } from "../../protocol/words.ts";
import { polled } from "../alerts/polling.ts";
import { change, read } from "../api/queries.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { Command } from "../ui/Command.tsx";
import { ConfirmButton, DialogButton } from "../ui/Dialog.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Facts } from "../ui/Facts.tsx";
import { Lamp } from "../ui/Lamp.tsx";
import { Pending } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { TrafficFacts } from "../ui/TrafficFacts.tsx";
import { QueueForm } from "./QueueForm.tsx";

export function Queues() {
  const query = useQuery({ ...read("listQueues", {}), ...polled });
  const { isAdmin } = useMe();
  const add = (
    <DialogButton wide title="New queue" button={{ icon: Plus, children: "New queue" }}>
      {(close) => <QueueForm close={close} />}
    </DialogButton>
  );
  return (
    <>
      <SectionHead title="Publishing queues" action={isAdmin && add}>
        Agents submit, a person <Link href="/publishing">approves</Link>, and the queue{" "}
        <Link href="/publishing/calendar">releases</Link>. No agent holds the account's key.
      </SectionHead>
      <Pending query={query} />
      {query.data?.items.length === 0 && (
        <Empty title="There is no queue yet">
          {isAdmin ? "Add one" : "Ask an admin to add one"} for each account or newsletter that agents may write for.
        </Empty>
      )}
      {query.data?.items.map((queue) => (
        <QueueCard key={queue.name} queue={queue} />
      ))}
    </>
  );
}

function QueueCard({ queue }: { queue: Queue }) {
  const { name, purpose, boards, maxChars, rules, paused, quietSeconds, destination, traffic } = queue;
  const facts = {
    "Goes to": describeDestination(destination),
    Rules: describeRules(rules),
    Takes: `Up to ${plural(maxChars, "character")}, from ${boards ? boards.join(", ") || "no board" : "every board"}`,
    Alerts: quietSeconds === null ? "Never for silence" : `After ${duration(quietSeconds * SECOND)} of silence`,
  };
  return (
    <section className="panel padded stack queue" aria-label={name}>
      <div className="row">
        <h3>{name}</h3>
        <span className="grow small">{paused && <Lamp aspect="caution" word="Paused" />}</span>
        {useMe().isAdmin && <Controls queue={queue} />}
      </div>
      {purpose && <p className="soft">{purpose}</p>}
      <Facts className="field-grid" facts={facts} />
      <TrafficFacts traffic={traffic} />
    </section>
  );
}

function Controls({ queue }: { queue: Queue }) {
  const { name, paused, destination } = queue;
  return (
    <span className="row-controls">
      <ActionButton
        look="quiet"
        icon={paused ? Play : Pause}
        label={`${paused ? "Resume" : "Pause"} ${name}`}
        action={() => change("updateQueue", { name, paused: !paused })}
      />
      {destination.type === "webhook" && (
        <DialogButton
          title="Signing secret"
          button={{ look: "quiet", icon: KeyRound, label: `Show the secret of ${name}` }}
        >
          {() => <Secret name={name} />}
        </DialogButton>
      )}
      <DialogButton wide title={`Edit ${name}`} button={{ look: "quiet", icon: Pencil, label: `Edit ${name}` }}>
        {(close) => <QueueForm queue={queue} close={close} />}
      </DialogButton>
      <ConfirmButton
        button={{ look: "quiet", icon: Trash2, label: `Remove ${name}` }}
        question={`Remove ${name}?`}
        consequence="Its destination and the record of what it published are forgotten."
        verb="Remove"
        action={() => change("deleteQueue", { name })}
      />
    </span>
  );
}

function Secret({ name }: { name: string }) {
  const query = useQuery(read("getQueueSecret", { name }));
  return (
    <>
      <p>The receiver checks each request with it, as Standard Webhooks describes.</p>
      {query.data ? <Command text={query.data.secret} /> : <Pending query={query} />}
    </>
  );
}
