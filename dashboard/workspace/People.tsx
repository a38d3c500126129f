import { useQuery } from "@tanstack/react-query";
import { MonitorSmartphone, Pencil, Trash2 } from "lucide-react";
import { Link } from "wouter";
import type { Person } from "../../protocol/people.ts";
import { change, readAll } from "../api/queries.ts";
import { useMe } from "../shell/me.ts";
import { Avatar } from "../ui/Avatar.tsx";
import { ConfirmButton, DialogButton } from "../ui/Dialog.tsx";
import { Form } from "../ui/Form.tsx";
import { Pending } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { Invitations, InviteButton } from "./Invitations.tsx";
import { PersonFields, readPerson } from "./PersonFields.tsx";
import { describeAccess } from "./roles.ts";

export function People() {
  const { isAdmin } = useMe();
  const people = useQuery(readAll("listPeople", {}));
  return (
    <>
      <SectionHead title="People" action={isAdmin && <InviteButton />}>
        Who can sign in, and what they may do. A change takes effect at once.
      </SectionHead>
      <Pending query={people} />
      <ul className="panel rows" aria-label="People">
        {people.data?.map((person) => (
          <PersonRow key={person.name} person={person} />
        ))}
      </ul>
      {isAdmin && <Invitations />}
    </>
  );
}

function PersonRow({ person }: { person: Person }) {
  const me = useMe();
  const { name, displayName, email } = person;
  const isOwner = name === "owner";
  return (
    <li>
      <Avatar kind="person" name={displayName} />
      <div className="grow">
        <strong>{displayName}</strong> <span className="soft">@{name}</span>{" "}
        {name === me.name && <span className="chip">you</span>}
        <p className="soft small">
          {describeAccess(person)}
          {email && ` · ${email}`}
        </p>
      </div>
      {me.isAdmin && (
        <div className="row-actions">
          {!isOwner && name !== me.name && (
            <ConfirmButton
              button={{ look: "quiet", icon: Trash2, label: `Remove ${name}` }}
              question={`Remove ${name}?`}
              consequence="They are signed out everywhere. What they wrote stays, as do tokens and invitations that they made."
              verb="Remove"
              action={() => change("deletePerson", { name })}
            />
          )}
          <Link
            href={`/workspace/devices?person=${name}`}
            className="button"
            data-look="quiet"
            data-icon-only=""
            aria-label={`Devices of ${name}`}
            title={`Devices of ${name}`}
          >
            <MonitorSmartphone />
          </Link>
          <DialogButton title={`@${name}`} button={{ look: "quiet", icon: Pencil, label: `Edit ${name}` }}>
            {(close) => (
              <Form
                submit="Save"
                onCancel={close}
                onSubmit={(fields) => change("updatePerson", { name, ...readPerson(fields) }).then(close)}
              >
                <PersonFields person={person} isOwner={isOwner} />
              </Form>
            )}
          </DialogButton>
        </div>
      )}
    </li>
  );
}
