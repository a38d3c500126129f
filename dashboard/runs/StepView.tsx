import { memo } from "react";
import type { LogEntry } from "../../protocol/logs.ts";
import { Markdown } from "../markdown/Markdown.tsx";
import { Fold } from "../ui/Fold.tsx";
import { Lamp } from "../ui/Lamp.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Diff } from "./Diff.tsx";
import { describeCall } from "./tool-calls.ts";

interface StepProps {
  entry: LogEntry;
  result: LogEntry | undefined;
  live: boolean;
  /** Undefined until it has been opened or closed. */
  open: boolean | undefined;
  onToggle(seq: number, open: boolean): void;
}

const foldedKinds = new Map([
  ["prompt", "Prompt"],
  ["thinking", "Thinking"],
  ["output", "Output"],
  ["tool-result", "Result"],
]);

export const StepView = memo(function StepView(props: StepProps) {
  const { kind, text } = props.entry;
  if (kind === "text") return <Markdown text={text} />;
  if (kind === "tool-call") return <ToolCall {...props} />;
  if (kind === "error") return <Notice aspect="stop" title={text} />;
  if (kind === "steering") {
    return (
      <Notice aspect="dark" title="Steered:">
        {text}
      </Notice>
    );
  }
  const name = foldedKinds.get(kind);
  if (!name) return <p className="step-notice soft small">{text}</p>;

  const lines = text.trim().split("\n");
  return (
    <Fold
      {...folding(props)}
      summary={<Headline name={name} subject={(kind === "output" ? lines.at(-1) : lines[0]) ?? ""} />}
    >
      <pre>{text}</pre>
    </Fold>
  );
});

const folding = ({ entry, open, onToggle }: StepProps, startOpen = false) => ({
  startOpen: open ?? startOpen,
  keepOpen: open,
  onToggle: (isOpen: boolean) => onToggle(entry.seq, isOpen),
});

function Headline({ name, subject }: { name: string; subject: string }) {
  return (
    <>
      <strong className="step-name one-line small">{name}</strong>
      <code className="one-line grow soft">{subject}</code>
    </>
  );
}

const SHORT_EDIT_LINES = 30;

function ToolCall(props: StepProps) {
  const { entry, result, live } = props;
  const { tool, subject, input, edit } = describeCall(entry);
  const editedLines = edit ? (edit.before + edit.after).split("\n").length : Infinity;
  const summary = (
    <>
      <Headline name={tool} subject={subject} />
      {result?.failed && <Lamp aspect="stop" word="Failed" />}
      {live && !result && <Lamp aspect="moving" word="Working" />}
    </>
  );
  return (
    <Fold summary={summary} {...folding(props, editedLines <= SHORT_EDIT_LINES)}>
      {edit ? <Diff {...edit} /> : <pre>{input}</pre>}
      {result && (!edit || result.failed) && <pre className="soft">{result.text || "No output."}</pre>}
    </Fold>
  );
}
