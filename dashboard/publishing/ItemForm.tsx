import { useState } from "react";
import type { Publication } from "../../protocol/publishing.ts";
import { countChars } from "../../protocol/publishing-words.ts";
import type { Queue } from "../../protocol/queues.ts";
import { localTime } from "../../protocol/time.ts";
import { plural } from "../../protocol/words.ts";
import { change } from "../api/queries.ts";
import { useBoardOptions } from "../boards/options.ts";
import { Input, Select, TextArea } from "../ui/Field.tsx";
import { type Fields, Form } from "../ui/Form.tsx";
import { deviceTimeZone } from "../ui/TimeZoneInput.tsx";

export function NewItem({ queues, shown, close }: { queues: Queue[]; shown: string; close: () => void }) {
  const [name, setName] = useState((queues.find((each) => each.name === shown) ?? queues[0])?.name ?? "");
  const [content, setContent] = useState("");
  const queue = queues.find((each) => each.name === name);
  const boards = useBoardOptions("").filter(([slug]) => slug !== "" && (queue?.boards?.includes(slug) ?? true));
  const submit = (fields: Fields) =>
    change("submitPublication", { slug: fields.text("board"), queue: name, content, ...readRest(fields) }).then(close);
  return (
    <Form submit="Submit" onSubmit={submit} onCancel={close}>
      <div className="field-grid compact">
        <Select
          name="queue"
          label="Queue"
          options={queues.map((each) => [each.name, each.name])}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <Select name="board" label="Board" options={boards} required />
      </div>
      <Wording content={content} setContent={setContent} maxChars={queue?.maxChars} />
    </Form>
  );
}

export function EditItem({ item, close }: { item: Publication; close: () => void }) {
  // As it was when the form opened, so that saving cannot undo what someone else has changed since.
  const [{ id, digest }] = useState(item);
  const [content, setContent] = useState(item.content);
  const save = (fields: Fields) => change("editPublication", { id, digest, content, ...readRest(fields) }).then(close);
  return (
    <Form submit="Save" onSubmit={save} onCancel={close}>
      <Wording item={item} content={content} setContent={setContent} />
      <p className="soft small">Once changed, it waits for approval.</p>
    </Form>
  );
}

function readRest(fields: Fields) {
  const notBefore = fields.text("notBefore");
  return { title: fields.text("title") || null, notBefore: notBefore ? new Date(notBefore).toISOString() : null };
}

interface WordingProps {
  item?: Publication;
  content: string;
  setContent: (content: string) => void;
  maxChars?: number;
}

function Wording({ item, content, setContent, maxChars }: WordingProps) {
  const start = item?.notBefore && localTime(Date.parse(item.notBefore), deviceTimeZone());
  return (
    <>
      <Input name="title" label="Title (optional)" defaultValue={item?.title ?? ""} />
      <TextArea
        name="content"
        label="Content"
        hint={`${plural(countChars(content), "character")}${maxChars ? ` of ${maxChars}` : ""}`}
        rows={6}
        required
        value={content}
        onChange={({ target }) => setContent(target.value)}
      />
      <Input
        name="notBefore"
        label="Not before (optional)"
        type="datetime-local"
        defaultValue={start ? `${start.date}T${start.clock}` : ""}
      />
    </>
  );
}
