import { useState } from "react";
import type { Lesson } from "../../protocol/lessons.ts";
import { limits } from "../../protocol/limits.ts";
import { change } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { Check } from "../ui/Check.tsx";
import { type Options, Select, TextArea } from "../ui/Field.tsx";
import { type Fields, Form } from "../ui/Form.tsx";
import { asShown } from "./words.ts";

/** No agent's name has an @. */
const [BOARD, WORKSPACE] = ["@board", "@workspace"];

function editsIn({ text }: Fields) {
  const owner = text("agent");
  const reach =
    owner === BOARD
      ? { scope: "board" as const }
      : owner === WORKSPACE
        ? { scope: "workspace" as const }
        : { agent: owner };
  const words = { rule: text("rule").replace(/\s*\n\s*/g, " "), why: text("why"), appliesWhen: text("appliesWhen") };
  return { ...words, always: text("always") !== "", ...reach };
}

/** Writes a new lesson, edits one, or accepts a proposal with edits. */
export function LessonForm({ lesson: latest, close }: { lesson?: Lesson; close: () => void }) {
  // The fields hold what it said when they were opened, so that is the revision that they replace.
  const [lesson] = useState(latest);
  const { slug, members } = useBoard();
  const agents = new Set([...members.flatMap(({ kind, name }) => (kind === "agent" ? [name] : [])), lesson?.agent]);
  const owners: Options = [
    [BOARD, "Every agent on this board"],
    ...(useMe().seesEveryBoard ? ([[WORKSPACE, "Every agent on every board"]] as const) : []),
    ...[...agents].flatMap((name) => (name ? [[name, name] as const] : [])),
  ];
  const isProposed = lesson?.state === "proposed";

  function save(fields: Fields) {
    if (!lesson) return change("createLesson", { slug, ...editsIn(fields) });
    const edited = { ...asShown(lesson), ...editsIn(fields) };
    return isProposed ? change("decideLesson", { ...edited, decision: "accepted" }) : change("updateLesson", edited);
  }

  const text = { rows: 2, maxLength: limits.lessonChars };
  return (
    <Form submit={isProposed ? "Accept" : "Save"} onCancel={close} onSubmit={(fields) => save(fields).then(close)}>
      <TextArea name="rule" label="Rule" required autoFocus defaultValue={lesson?.rule} {...text} />
      <TextArea name="why" label="Why" defaultValue={lesson?.why} {...text} />
      <TextArea
        name="appliesWhen"
        label="When it applies"
        hint="A run is given the lessons whose words best match its ticket, so use the words that a ticket would."
        defaultValue={lesson?.appliesWhen}
        {...text}
      />
      <Select
        name="agent"
        label="For"
        options={owners}
        defaultValue={lesson?.agent ?? (lesson?.scope === "workspace" ? WORKSPACE : BOARD)}
      />
      <Check name="always" label="Give it to every run, relevant or not" defaultChecked={lesson?.always} />
    </Form>
  );
}
