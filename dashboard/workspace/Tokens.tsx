import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import type { Token } from "../../protocol/access.ts";
import type { TokenRole } from "../../protocol/actors.ts";
import { change, readAll } from "../api/queries.ts";
import { Command } from "../ui/Command.tsx";
import { ConfirmButton, DialogButton } from "../ui/Dialog.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Input, Select } from "../ui/Field.tsx";
import { type Fields, Form } from "../ui/Form.tsx";
import { Lamp } from "../ui/Lamp.tsx";
import { Pending } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { Time } from "../ui/Time.tsx";
import { LastUse } from "./LastUse.tsx";
import { describeAccess, tokenRoles } from "./roles.ts";

const orphansFirst = (one: Token, other: Token) =>
  Number(!one.orphanedAt) - Number(!other.orphanedAt) || one.name.localeCompare(other.name);

export function Tokens() {
  const tokens = useQuery(readAll("listTokens", {}));
  const add = (
    <DialogButton title="New token" button={{ icon: Plus, children: "New token" }}>
      {(close) => <NewToken onCancel={close} />}
    </DialogButton>
  );
  return (
    <>
      <SectionHead title="Tokens" action={add}>
        For runners and scripts. Only their hashes are kept.
      </SectionHead>
      <Pending query={tokens} />
      {tokens.data?.length === 0 && (
        <Empty title="No tokens yet">
          <p>
            <code>signalbox init</code> makes a runner's token for you. Make one here for a script.
          </p>
        </Empty>
      )}
      <ul className="panel rows">
        {tokens.data?.toSorted(orphansFirst).map((token) => (
          <TokenRow key={token.id} token={token} />
        ))}
      </ul>
    </>
  );
}

function TokenRow({
  token: { id, name, role, board, createdAt, createdBy, orphanedAt, lastUsedAt },
}: {
  token: Token;
}) {
  return (
    <li>
      <div className="grow">
        <strong>{name}</strong>
        <p className="soft small">
          {describeAccess({ role, boards: board === null ? null : [board] })} · made <Time at={createdAt} /> by{" "}
          {createdBy} · <LastUse at={lastUsedAt} />
        </p>
        {orphanedAt && (
          <div className="token-warning small">
            <Lamp aspect="caution" word="Replace it" />
            <p>
              {createdBy} is no longer an admin, and may have a copy.{" "}
              {role === "runner" ? (
                <>
                  Run <code>signalbox token rotate</code> on the runner's machine.
                </>
              ) : (
                "Give its script a new token, then revoke this one."
              )}
            </p>
          </div>
        )}
      </div>
      <ConfirmButton
        button={{ look: "danger", label: `Revoke ${name}`, children: "Revoke" }}
        question={`Revoke ${name}?`}
        consequence="Whatever uses it stops working within seconds."
        verb="Revoke"
        action={() => change("revokeToken", { id })}
      />
    </li>
  );
}

function NewToken({ onCancel }: { onCancel: () => void }) {
  const boards = useQuery(readAll("listBoards", {})).data ?? [];
  const [secret, setSecret] = useState<string | null>(null);

  async function create(fields: Fields) {
    const { token } = await change("createToken", {
      name: fields.text("name"),
      role: fields.choice<TokenRole>("role"),
      board: fields.text("board") || null,
    });
    setSecret(token);
  }

  if (secret) {
    return (
      <>
        <p role="status">Copy it now. It is not shown again.</p>
        <Command text={secret} />
      </>
    );
  }
  return (
    <Form submit="Create token" onSubmit={create} onCancel={onCancel}>
      <Input name="name" label="Name" hint="What will use it." required autoFocus />
      <Select name="role" label="Role" options={Object.entries(tokenRoles)} />
      <Select
        name="board"
        label="Board"
        options={[["", "Every board"], ...boards.map(({ slug, name }) => [slug, name] as const)]}
      />
    </Form>
  );
}
