import "./checklist.css";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { NewBoardButton } from "../boards/NewBoardButton.tsx";
import { Button } from "../ui/Button.tsx";
import { Command } from "../ui/Command.tsx";
import { LampGlass } from "../ui/Lamp.tsx";
import type { Progress } from "./progress.ts";

interface Step {
  name: keyof Progress["taken"];
  title: string;
  how: ReactNode;
}

/** Two tracks that do not wait for each other. Each explains its next step only. */
export default function Checklist({ slug, taken, dismiss }: Progress & { dismiss: () => void }) {
  const tracks = { "Finish a ticket": toFirstTicket(slug), "Get an alert": toFirstAlert };
  const steps = Object.values(taken);
  return (
    <section className="checklist panel" aria-label="First steps">
      <div className="row">
        <h2>First steps</h2>
        <span className="grow soft">
          {steps.filter(Boolean).length} of {steps.length} done
        </span>
        <Button look="quiet" icon={X} label="Dismiss the first steps" onClick={dismiss} />
      </div>
      {Object.entries(tracks).map(([goal, track]) => (
        <div key={goal}>
          <h3 className="soft small">{goal}</h3>
          <Track steps={track} taken={taken} />
        </div>
      ))}
    </section>
  );
}

function Track({ steps, taken }: { steps: Step[]; taken: Progress["taken"] }) {
  const next = steps.find(({ name }) => !taken[name]);
  return (
    <ol className="checklist-steps">
      {steps.map((step) => (
        <li key={step.name} aria-current={step === next ? "step" : undefined}>
          <LampGlass aspect={taken[step.name] ? "clear" : "dark"} />
          <div className="grow stack tight">
            <span className="checklist-title">
              {step.title}
              {taken[step.name] && <span className="unseen"> (done)</span>}
            </span>
            {step === next && step.how}
          </div>
        </li>
      ))}
    </ol>
  );
}

const go = (href: string, words: string) => (
  <Link href={href} className="button">
    {words}
  </Link>
);

const toFirstTicket = (slug: string | undefined): Step[] => [
  {
    name: "board",
    title: "Make a board",
    how: (
      <>
        <p>A board holds one repository's tickets, agents and monitors. Run these in a repository, or make one here.</p>
        <Command text={`signalbox login ${location.origin}`} />
        <Command text="signalbox init" />
        <NewBoardButton>Make a board here</NewBoardButton>
      </>
    ),
  },
  {
    name: "runner",
    title: "Attach a runner",
    how: (
      <>
        <p>It runs the agents beside your repository, on any machine with git and Claude Code. In the repository:</p>
        <Command text={`signalbox login ${location.origin}`} />
        <Command text={`signalbox init --board ${slug}`} />
        <Command text="signalbox runner" />
      </>
    ),
  },
  {
    name: "ticket",
    title: "Write a ticket",
    how: (
      <>
        <p>Ask for something small, assign it to programmer and put it in Todo.</p>
        {go(`/boards/${slug}`, "Open the board")}
      </>
    ),
  },
  {
    name: "done",
    title: "See it through to Done",
    how: (
      <>
        <p>Once it is in Todo and programmer's, it is written, checked and reviewed. Then merge it from your inbox.</p>
        {go(`/boards/${slug}`, "Follow it on the board")}
      </>
    ),
  },
];

const toFirstAlert: Step[] = [
  {
    name: "channel",
    title: "Add a channel",
    how: (
      <>
        <p>It is how you hear of trouble while you are away: ntfy, Slack, Discord, Telegram, a webhook or a phone.</p>
        {go("/alerts/channels", "Choose a channel")}
      </>
    ),
  },
  {
    name: "test",
    title: "Send a test alert",
    how: (
      <>
        <p>This is done when a channel has accepted one.</p>
        {go("/alerts/channels", "Test the channel")}
      </>
    ),
  },
];
