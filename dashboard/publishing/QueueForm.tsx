import { useState } from "react";
import { limits } from "../../protocol/limits.ts";
import { describeDestination } from "../../protocol/publishing-words.ts";
import type { Queue, QueueDestination, QueueRules } from "../../protocol/queues.ts";
import { change } from "../api/queries.ts";
import { BoardAccess, readBoards } from "../boards/BoardAccess.tsx";
import { useBoardOptions } from "../boards/options.ts";
import { Check } from "../ui/Check.tsx";
import { Input, type Options, Select, TextArea } from "../ui/Field.tsx";
import { type Fields, Form } from "../ui/Form.tsx";
import { readSpan, Span } from "../ui/Span.tsx";
import { deviceTimeZone, TimeZoneInput } from "../ui/TimeZoneInput.tsx";

const readSettings = (fields: Fields) => ({
  purpose: fields.text("purpose"),
  boards: readBoards(fields),
  maxChars: fields.number("maxChars"),
  quietSeconds: readSpan(fields, "quietSeconds") || null,
  rules: {
    timeZone: fields.text("rules.timeZone"),
    maxPerDay: fields.numberOrNull("rules.maxPerDay"),
    minGapSeconds: readSpan(fields, "rules.minGapSeconds"),
    hours: fields.text("hasHours")
      ? { from: fields.text("rules.hours.from"), to: fields.text("rules.hours.to") }
      : null,
  },
});

function readDestination(fields: Fields): QueueDestination {
  const part = (name: string) => fields.text(`destination.${name}`);
  if (part("type") === "command") return { type: "command", board: part("board"), command: part("command") };
  return { type: "webhook", url: part("url"), secret: part("secret") || undefined };
}

export function QueueForm({ queue, close }: { queue?: Queue; close: () => void }) {
  function save(fields: Fields) {
    const [settings, destination] = [readSettings(fields), readDestination(fields)];
    if (!queue) return change("createQueue", { name: fields.text("name"), ...settings, destination });
    const isKept = fields.text("destination.type") === "";
    return change("updateQueue", { name: queue.name, ...settings, destination: isKept ? undefined : destination });
  }
  return (
    <Form submit={queue ? "Save" : "Add queue"} onSubmit={(fields) => save(fields).then(close)} onCancel={close}>
      {!queue && <Input name="name" label="Name" placeholder="newsletter" autoCapitalize="none" required />}
      <TextArea
        name="purpose"
        label="What it is for"
        hint="Agents read this before they submit."
        rows={2}
        defaultValue={queue?.purpose}
      />
      <BoardAccess boards={queue?.boards ?? null} />
      <DestinationFields stored={queue?.destination} />
      <RuleFields {...queue?.rules} />
      <div className="field-grid">
        <Input
          name="maxChars"
          label="Longest content, in characters"
          type="number"
          min={1}
          required
          defaultValue={queue?.maxChars ?? limits.publicationChars}
        />
        <Span name="quietSeconds" label="Alert after silence (0: never)" seconds={queue?.quietSeconds ?? 0} />
      </div>
    </Form>
  );
}

function DestinationFields({ stored }: { stored?: Queue["destination"] }) {
  const [type, setType] = useState(stored ? "" : "webhook");
  const boards = useBoardOptions("Choose a board");
  const kept: Options = stored ? [["", `Keep ${describeDestination(stored)}`]] : [];
  return (
    <>
      <Select
        name="destination.type"
        label="Destination"
        hint={stored && type !== "" && "If it leads somewhere new, approved items wait for approval again."}
        options={[...kept, ["webhook", "A signed webhook"], ["command", "A command on a runner"]]}
        value={type}
        onChange={({ target }) => setType(target.value)}
      />
      {type === "webhook" && (
        <div className="field-grid">
          <Input name="destination.url" label="Address" type="url" required />
          <Input
            name="destination.secret"
            label="Signing secret (optional)"
            hint="Left empty, the queue has its own."
          />
        </div>
      )}
      {type === "command" && (
        <div className="field-grid">
          <Select name="destination.board" label="Board of the runner" options={boards} required />
          <Input
            name="destination.command"
            label="Command"
            hint="Its name in .agents/signalbox.json. Its keys go in ~/.config/signalbox/queues/NAME.env, named after the queue."
            autoCapitalize="none"
            required
          />
        </div>
      )}
    </>
  );
}

function RuleFields({ timeZone = deviceTimeZone(), maxPerDay, minGapSeconds = 0, hours }: Partial<QueueRules>) {
  const [hasHours, setHasHours] = useState(Boolean(hours));
  return (
    <div className="stack subgroup">
      <div className="field-grid">
        <Input
          name="rules.maxPerDay"
          label="Most in a calendar day"
          placeholder="No limit"
          type="number"
          min={1}
          defaultValue={maxPerDay ?? ""}
        />
        <Span name="rules.minGapSeconds" label="Minimum gap" seconds={minGapSeconds} />
        <TimeZoneInput name="rules.timeZone" defaultValue={timeZone} />
      </div>
      <Check
        name="hasHours"
        label="Only at certain hours"
        checked={hasHours}
        onChange={({ target }) => setHasHours(target.checked)}
      />
      {hasHours && (
        <div className="field-grid compact">
          <Input name="rules.hours.from" label="From" type="time" defaultValue={hours?.from ?? "09:00"} required />
          <Input name="rules.hours.to" label="Until" type="time" defaultValue={hours?.to ?? "17:00"} required />
        </div>
      )}
    </div>
  );
}
