import { useQuery } from "@tanstack/react-query";
import { ArrowUp } from "lucide-react";
import { useState } from "react";
import { IMPROVER } from "../../protocol/agent-names.ts";
import type { Lesson } from "../../protocol/lessons.ts";
import { copyLesson } from "../../protocol/memory/copy.ts";
import { api, change, readAll, refresh } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { DialogButton } from "../ui/Dialog.tsx";
import { type Options, Select } from "../ui/Field.tsx";
import { type Fields, Form } from "../ui/Form.tsx";
import { asShown } from "./words.ts";

/** No board's slug has an @. */
const [FILE, WORKSPACE] = ["@file", "@workspace"];

export function PromoteButton({ lesson }: { lesson: Lesson }) {
  const button = { icon: ArrowUp, look: lesson.offered ? ("primary" as const) : undefined, children: "Promote" };
  return (
    <DialogButton title="Promote the lesson" button={button}>
      {(close) => <PromotionForm lesson={lesson} close={close} />}
    </DialogButton>
  );
}

function PromotionForm({ lesson, close }: { lesson: Lesson; close: () => void }) {
  const { slug, members } = useBoard();
  const boards = useQuery(readAll("listBoards", {})).data ?? [];
  const [to, setTo] = useState(FILE);
  const places: Options = [
    [FILE, lesson.agent ? `.agents/${lesson.agent}/SKILL.md` : ".agents/preamble.md"],
    ...(useMe().seesEveryBoard ? ([[WORKSPACE, "Every board, now and later"]] as const) : []),
    ...boards.flatMap((board) => (board.slug === slug ? [] : [[board.slug, `The board ${board.name}`] as const])),
  ];
  const writers = members.filter(({ profile }) => profile === null || profile.access === "write");

  function promote({ text }: Fields) {
    if (to === FILE) return change("promoteLesson", { slug, id: lesson.id, assignee: text("assignee") });
    if (to === WORKSPACE) return change("updateLesson", { ...asShown(lesson), scope: "workspace", offered: false });
    return copyLesson(api, lesson, [to]).then(() => refresh());
  }
  const decline = lesson.offered && (
    <ActionButton
      look="quiet"
      action={() => change("updateLesson", { ...asShown(lesson), offered: false }).then(close)}
    >
      Stop offering
    </ActionButton>
  );

  return (
    <Form
      submit={to === FILE ? "File the ticket" : to === WORKSPACE ? "Share" : "Copy"}
      aside={decline}
      onCancel={close}
      onSubmit={(fields) => promote(fields).then(close)}
    >
      <p className="lesson-rule">{lesson.rule}</p>
      <Select name="to" label="To" options={places} value={to} onChange={({ target }) => setTo(target.value)} />
      {to === FILE && (
        <Select
          name="assignee"
          label="Who makes the change"
          hint="It comes back as a change for you to merge, and the lesson is then retired."
          options={writers.map(({ name }) => [name, name])}
          defaultValue={IMPROVER}
        />
      )}
    </Form>
  );
}
