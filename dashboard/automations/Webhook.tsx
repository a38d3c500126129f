import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { change, read } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { Button } from "../ui/Button.tsx";
import { Command } from "../ui/Command.tsx";
import { DialogButton } from "../ui/Dialog.tsx";
import { Input } from "../ui/Field.tsx";
import { Form } from "../ui/Form.tsx";
import { Pending } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";

export function Webhook({ id }: { id: string }) {
  const { slug } = useBoard();
  const query = useQuery(read("getWebhook", { slug, id }));
  const [revealed, setRevealed] = useState(false);
  const action = revealed ? <Replace id={id} /> : <Button onClick={() => setRevealed(true)}>Show secret</Button>;
  return (
    <section className="panel padded stack" aria-label="Webhook">
      <SectionHead title="Webhook" action={action}>
        POST to this address, signed with the secret as Standard Webhooks or GitHub does it.
      </SectionHead>
      <Pending query={query} />
      {query.data && <Command text={query.data.url} />}
      {query.data && revealed && <Command text={query.data.secret} />}
    </section>
  );
}

function Replace({ id }: { id: string }) {
  const { slug } = useBoard();
  const replace = (secret: string) => change("setWebhookSecret", { slug, id, secret: secret || undefined });
  return (
    <DialogButton title="Replace the secret" button={{ children: "Replace secret" }}>
      {(close) => (
        <Form
          submit="Replace"
          look="danger"
          onCancel={close}
          onSubmit={(fields) => replace(fields.text("secret")).then(close)}
        >
          <p>Requests signed with the old secret are refused from now on.</p>
          <Input name="secret" label="New secret" hint="The one that the sender gave you. Left empty, one is made." />
        </Form>
      )}
    </DialogButton>
  );
}
