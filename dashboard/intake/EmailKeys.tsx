import { Plus } from "lucide-react";
import { useState } from "react";
import type { Reply } from "../../protocol/operations.ts";
import { change } from "../api/queries.ts";
import { Command } from "../ui/Command.tsx";
import { ConfirmButton, DialogButton } from "../ui/Dialog.tsx";
import { Input } from "../ui/Field.tsx";
import { type Fields, Form } from "../ui/Form.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { Time } from "../ui/Time.tsx";

export function EmailKeys({ keys }: Pick<Reply<"getEmail">, "keys">) {
  const add = (
    <DialogButton title="New key" button={{ icon: Plus, children: "New key" }}>
      {(close) => <NewKey onCancel={close} />}
    </DialogButton>
  );
  return (
    <section className="stack" aria-label="Keys">
      <SectionHead title="Keys" action={add}>
        A key makes a private address for one sender. Their mail to it is verified, whichever way it comes.
      </SectionHead>
      <ul className="panel rows">
        {keys.map(({ sender, createdAt }) => (
          <li key={sender}>
            <div className="grow">
              <strong>{sender}</strong>
              <p className="soft small">
                Made <Time at={createdAt} />
              </p>
            </div>
            <ConfirmButton
              button={{ look: "danger", label: `Revoke the key of ${sender}`, children: "Revoke" }}
              question={`Revoke the key of ${sender}?`}
              consequence="Their private address no longer verifies them."
              verb="Revoke"
              action={() => change("revokeEmailKey", { sender })}
            />
          </li>
        ))}
      </ul>
    </section>
  );
}

function NewKey({ onCancel }: { onCancel: () => void }) {
  const [made, setMade] = useState<{ sender: string; address: string } | null>(null);

  async function create(fields: Fields) {
    const { sender, key } = await change("putEmailKey", { sender: fields.text("sender") });
    setMade({ sender, address: fields.text("recipient").replace("@", `+${key}@`) });
  }

  if (made) {
    return (
      <div className="stack">
        <p>Give this address to {made.sender} alone. It is not shown again, and whoever knows it can write as them.</p>
        <Command text={made.address} />
      </div>
    );
  }
  return (
    <Form submit="Make key" onSubmit={create} onCancel={onCancel}>
      <Input name="sender" label="Sender" type="email" hint="A key that they have already is replaced." required />
      <Input
        name="recipient"
        label="Writes to"
        type="email"
        placeholder="bugs@example.com"
        hint="The key works in any address that reaches Signalbox."
        required
      />
    </Form>
  );
}
