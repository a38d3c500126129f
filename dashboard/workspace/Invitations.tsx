import { useQuery } from "@tanstack/react-query";
import { UserPlus } from "lucide-react";
import { useState } from "react";
import type { Reply } from "../../protocol/operations.ts";
import type { Invitation } from "../../protocol/people.ts";
import { change, readAll, SLOW_POLL_MS } from "../api/queries.ts";
import { isLoopback, LoopbackNotice } from "../sign-in/LoopbackNotice.tsx";
import { ActionButton } from "../ui/Button.tsx";
import { Command } from "../ui/Command.tsx";
import { ConfirmButton, Dialog, DialogButton } from "../ui/Dialog.tsx";
import { Input } from "../ui/Field.tsx";
import { type Fields, Form } from "../ui/Form.tsx";
import { Lamp } from "../ui/Lamp.tsx";
import { Pending } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { Time } from "../ui/Time.tsx";
import { PersonFields, readPerson } from "./PersonFields.tsx";
import { describeAccess } from "./roles.ts";

type Made = Reply<"createInvitation">;

export function InviteButton() {
  return (
    <DialogButton title="Invite someone" button={{ look: "primary", icon: UserPlus, children: "Invite" }}>
      {(close) => <InviteForm onCancel={close} />}
    </DialogButton>
  );
}

function InviteForm({ onCancel }: { onCancel: () => void }) {
  const [made, setMade] = useState<Made | null>(null);
  const invite = (fields: Fields) =>
    change("createInvitation", { name: fields.text("name"), ...readPerson(fields) }).then(setMade);

  if (made) return <InvitationLink invitation={made} />;
  return (
    <Form submit="Make the link" onSubmit={invite} onCancel={onCancel}>
      <Input
        name="name"
        label="Name"
        hint="As in an @mention: letters, digits and dashes."
        autoCapitalize="off"
        required
        autoFocus
      />
      <PersonFields />
    </Form>
  );
}

function InvitationLink({ invitation: { displayName, url, expiresAt } }: { invitation: Made }) {
  return (
    <>
      <p role="status">Send this link to {displayName}. It is not shown again.</p>
      <Command text={url} />
      <p className="soft">
        It works once, for whoever accepts it, and expires <Time at={expiresAt} />.
      </p>
      {isLoopback(url) && <LoopbackNotice title="Nobody else can reach this address." />}
    </>
  );
}

export function Invitations() {
  const invitations = useQuery({ ...readAll("listInvitations", {}), refetchInterval: SLOW_POLL_MS });
  if (!invitations.data?.length) return invitations.error && <Pending query={invitations} />;
  return (
    <>
      <SectionHead title="Invitations">They give no access until they are accepted.</SectionHead>
      <ul className="panel rows invitations" aria-label="Invitations">
        {invitations.data.map((invitation) => (
          <InvitationRow key={invitation.name} invitation={invitation} />
        ))}
      </ul>
    </>
  );
}

function InvitationRow({ invitation }: { invitation: Invitation }) {
  const { name, displayName, state, invitedBy, expiresAt } = invitation;
  const [renewed, setRenewed] = useState<Made | null>(null);
  return (
    <li>
      <div className="grow">
        <div className="row">
          <strong>{displayName}</strong> <span className="soft">@{name}</span>
          {state === "pending" ? <Lamp aspect="dark" word="Pending" /> : <Lamp aspect="caution" word="Expired" />}
        </div>
        <p className="soft small">
          {describeAccess(invitation)} · from {invitedBy} · {state === "pending" ? "expires" : "expired"}{" "}
          <Time at={expiresAt} />
        </p>
      </div>
      <div className="row">
        <ActionButton label={`Resend to ${name}`} action={() => change("renewInvitation", { name }).then(setRenewed)}>
          Resend
        </ActionButton>
        <ConfirmButton
          button={{ look: "danger", label: `Revoke the invitation of ${name}`, children: "Revoke" }}
          question={`Revoke the invitation of ${name}?`}
          consequence="Its link stops working."
          verb="Revoke"
          action={() => change("revokeInvitation", { name })}
        />
      </div>
      {renewed && (
        <Dialog title="A new link replaces the old one" onClose={() => setRenewed(null)}>
          <InvitationLink invitation={renewed} />
        </Dialog>
      )}
    </li>
  );
}
