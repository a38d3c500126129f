import "./sign-in.css";
import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import type { Login } from "../../protocol/logins.ts";
import { change, read } from "../api/queries.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { Input } from "../ui/Field.tsx";
import { Form } from "../ui/Form.tsx";
import type { Aspect } from "../ui/Lamp.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Pending } from "../ui/Pending.tsx";
import { Time } from "../ui/Time.tsx";

const endings: Record<Exclude<Login["state"], "pending">, { aspect: Aspect; title: string; children: string }> = {
  approved: { aspect: "clear", title: "Approved.", children: "Go back to your terminal." },
  denied: { aspect: "stop", title: "Denied.", children: "The terminal gets no access." },
  expired: { aspect: "dark", title: "This login has expired.", children: "Start another in your terminal." },
};

export default function LoginScreen({ id }: { id: string }) {
  const query = useQuery(read("getLogin", { id }));
  const login = query.data;
  return (
    <div className="sign-in login">
      <title>Log in a terminal · Signalbox</title>
      <h1>Log in a terminal</h1>
      <Pending query={query} />
      {login?.state === "pending" && <Question login={login} />}
      <div role="status">
        {login && login.state !== "pending" && <Notice {...endings[login.state]} action={<Link href="/">Home</Link>} />}
      </div>
    </div>
  );
}

function Question({ login: { id, device, expiresAt } }: { login: Login }) {
  const { name, role, boards } = useMe();
  const reach = boards === null ? "every board" : boards.join(", ") || "no board yet";
  return (
    <div className="panel stack padded">
      <p>
        <strong>
          <bdi>{device}</bdi>
        </strong>{" "}
        asks to act as you: <strong>{name}</strong>, {role} on {reach}. You can sign it out at any time.
      </p>
      <Notice aspect="caution" title="Approve only a login that you started yourself.">
        If someone sent you this link or a code, deny it.
      </Notice>
      <Form
        submit="Approve"
        onSubmit={(fields) => change("decideLogin", { id, decision: "approved", code: fields.text("code") })}
        aside={
          <ActionButton look="danger" action={() => change("decideLogin", { id, decision: "denied" })}>
            Deny
          </ActionButton>
        }
      >
        <Input
          name="code"
          label="The code in your terminal"
          hint={
            <>
              It expires <Time at={expiresAt} />.
            </>
          }
          placeholder="XXXX-XXXX"
          autoCapitalize="characters"
          spellCheck={false}
          maxLength={20}
          required
        />
      </Form>
    </div>
  );
}
