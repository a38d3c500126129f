import "./runners.css";
import { useQuery } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import type { Runner } from "../../protocol/runners.ts";
import { change, read, SLOW_POLL_MS } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { Command } from "../ui/Command.tsx";
import { Facts } from "../ui/Facts.tsx";
import { Lamp, type Signal } from "../ui/Lamp.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Pending } from "../ui/Pending.tsx";
import { Time } from "../ui/Time.tsx";

const signals: Record<Runner["state"], Signal> = {
  online: { aspect: "clear", word: "Online" },
  offline: { aspect: "dark", word: "Offline" },
  "out-of-service": { aspect: "stop", word: "Out of service" },
};
const tooOld: Signal = { aspect: "stop", word: "Too old" };

export default function Runners() {
  const { slug } = useBoard();
  const runners = useQuery({ ...read("listRunners", { slug }), refetchInterval: SLOW_POLL_MS });
  return (
    <div className="page">
      <Pending query={runners} />
      {runners.data?.items.map((runner) => (
        <RunnerCard key={runner.name} runner={runner} />
      ))}
      {runners.data && (
        <section className="panel padded stack">
          <div>
            <h2>{runners.data.items.length > 0 ? "Attach another runner" : "Attach a runner"}</h2>
            <p className="soft">
              A runner is the process beside your repository that runs the agents. It only dials out, so any machine
              with git and Claude Code will do.
            </p>
          </div>
          <ol className="attach">
            <li>
              In the repository, log in as an admin and connect it to this board:
              <Command text={`signalbox login ${location.origin}`} />
              <Command text={`signalbox init --board ${slug}`} />
            </li>
            <li>
              Check git, the Claude login and the sandbox:
              <Command text="signalbox doctor" />
            </li>
            <li>
              Start it and leave it running. It shows up here at once:
              <Command text="signalbox runner" />
              <p className="soft small">
                Or have <code>signalbox service install</code> keep it going in the background.
              </p>
            </li>
          </ol>
        </section>
      )}
    </div>
  );
}

function RunnerCard({ runner }: { runner: Runner }) {
  const { slug } = useBoard();
  const { canEdit } = useMe();
  const { name, details, outOfService, update } = runner;
  const facts = {
    "Live runs": details ? `${runner.liveRuns} of ${details.slots}` : runner.liveRuns,
    "Last heard": <Time at={runner.lastSeenAt} />,
    Sandbox: <Sandbox on={details?.sandbox.on} />,
    Platform: details?.platform,
    "Claude Code": details?.claudeVersion,
    Signalbox: update === "available" ? `${details?.version} (an update is available)` : details?.version,
  };
  const resume = <ActionButton action={() => change("resumeRunner", { slug, name })}>Put back in service</ActionButton>;
  return (
    <article className="panel padded stack" aria-label={name}>
      <div className="row">
        <h2 className="one-line">{name}</h2>
        <Lamp {...(update === "required" ? tooOld : signals[runner.state])} />
        <span className="grow" />
        {canEdit && runner.state !== "online" && (
          <ActionButton label={`Forget ${name}`} action={() => change("forgetRunner", { slug, name })}>
            Forget
          </ActionButton>
        )}
      </div>
      <Facts className="runner-facts" facts={facts} missing="Unknown" />
      {outOfService && (
        <Notice aspect="stop" title="It takes no jobs." action={canEdit && update !== "required" && resume}>
          {outOfService}
        </Notice>
      )}
      {details?.sandbox.on === false && (
        <Notice aspect="caution" title="The sandbox is off.">
          {details.sandbox.detail}
        </Notice>
      )}
    </article>
  );
}

function Sandbox({ on }: { on: boolean | undefined }) {
  if (on === undefined) return "Unknown";
  if (!on) return <Lamp aspect="caution" word="Off" />;
  return (
    <span className="lamp" data-aspect="clear">
      <ShieldCheck /> On
    </span>
  );
}
