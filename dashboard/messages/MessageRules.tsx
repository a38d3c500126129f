import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import type { MessageRules as Rules } from "../../protocol/senders.ts";
import { change, read } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { AdminForm } from "../ui/AdminForm.tsx";
import { Input, type Options, Select, TextArea } from "../ui/Field.tsx";
import type { Fields } from "../ui/Form.tsx";
import { Pending } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";

export function MessageRules() {
  const { slug } = useBoard();
  const query = useQuery({ ...read("getMessageRules", { slug }), refetchOnWindowFocus: false });
  const toMessages = (
    <Link href={`/messages?state=any&board=${slug}`} className="button">
      See its messages
    </Link>
  );
  return (
    <>
      <SectionHead title="Messages" action={toMessages}>
        Email and Slack messages from a verified sender on this list become tickets. All others wait for a person.
      </SectionHead>
      <Pending query={query} />
      {query.data && <RulesForm rules={query.data} />}
    </>
  );
}

/** A choice that has gone from the board since stays on offer, so that saving something else does not change it unseen. */
const optionsOf = (none: string, named: { name: string }[], chosen: string | null): Options => [
  ["", none],
  ...[...new Set([...named.map(({ name }) => name), ...(chosen ? [chosen] : [])])].map((name) => [name, name] as const),
];

function RulesForm({ rules: { senders, recipients, assignee, status, topic, revision } }: { rules: Rules }) {
  const { slug, columns, members } = useBoard();
  const save = (fields: Fields) =>
    change("updateMessageRules", {
      ...{ slug, ifRevision: revision, topic: fields.text("topic") },
      senders: fields.list("senders", /[\s,;]+/),
      recipients: fields.list("recipients", /[\s,;]+/),
      assignee: fields.text("assignee") || null,
      status: fields.text("status") || null,
    });
  return (
    <div className="panel padded">
      <AdminForm onSubmit={save}>
        <div key={revision} className="stack">
          <TextArea
            name="senders"
            label="Senders"
            defaultValue={senders.join("\n")}
            placeholder={"ops@example.com\n@example.com\nU012AB3CD"}
            hint="An email address, an @domain or a Slack member ID on each line. Each can start agents, and spend this board's budget."
          />
          <TextArea
            name="recipients"
            label="Recipients"
            rows={2}
            defaultValue={recipients.join("\n")}
            placeholder={"bugs@example.com\nC012AB3CD"}
            hint="The addresses and Slack channel IDs whose messages are for this board. Others go by their sender."
          />
          <Select
            name="assignee"
            label="Assign tickets to"
            options={optionsOf("Nobody", members, assignee)}
            defaultValue={assignee ?? ""}
          />
          <Select
            name="status"
            label="Put them in"
            options={optionsOf("Todo, or Backlog if unassigned", columns, status)}
            defaultValue={status ?? ""}
          />
          <Input
            name="topic"
            label="What the board is for"
            defaultValue={topic}
            hint="The classifier goes by this, if it is on."
          />
        </div>
      </AdminForm>
    </div>
  );
}
