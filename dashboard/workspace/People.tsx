import { useQuery } from "@tanstack/react-query";
import { MonitorSmartphone, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { Departure, Person } from "../../protocol/people.ts";
import { change, readAll } from "../api/queries.ts";
import { useMe } from "../shell/me.ts";
import { Avatar } from "../ui/Avatar.tsx";
import { ConfirmButton, DialogButton } from "../ui/Dialog.tsx";
import { Form } from "../ui/Form.tsx";
import { Pending } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { DepartureDialog, type NamedDeparture } from "./DepartureDialog.tsx";
import { Invitations, InviteButton } from "./Invitations.tsx";
import { PersonFields, readPerson } from "./PersonFields.tsx";
import { describeAccess } from "./roles.ts";

const ON_DEPARTURE = "the invitations and tokens that they made are revoked, apart from runner and ingest tokens.";

export function People() {
  const { isAdmin } = useMe();
  const people = useQuery(readAll("listPeople", {}));
  const [departure, setDeparture] = useState<NamedDeparture | null>(null);
  return (
    <>
      <SectionHead title="People" action={isAdmin && <InviteButton />}>
        Who can sign in, and what they may do. A change takes effect at once.
      </SectionHead>
      <Pending query={people} />
      <ul className="panel rows" aria-label="People">
        {people.data?.map((person) => (
          <PersonRow
            key={person.name}
            person={person}
            onChanged={(reply) => setDeparture({ ...reply, name: person.name })}
          />
        ))}
      </ul>
      {isAdmin && <Invitations />}
      {departure && <DepartureDialog departure={departure} onClose={() => setDeparture(null)} />}
    </>
  );
}

function PersonRow({ person, onChanged }: { person: Person; onChanged: (departure: Departure) => void }) {
  const me = useMe();
  const { name, displayName, email } = person;
  const isOwner = name === "owner";
  const isAdmin = person.role === "admin";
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
              consequence={`What they wrote stays. They are signed out everywhere${isAdmin ? `, and ${ON_DEPARTURE}` : "."}`}
              verb="Remove"
              action={() => change("deletePerson", { name }).then(onChanged)}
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
                onSubmit={(fields) =>
                  change("updatePerson", { name, ...readPerson(fields) })
                    .then(onChanged)
                    .then(close)
                }
              >
                <PersonFields person={person} isOwner={isOwner} />
                {isAdmin && !isOwner && <p className="soft small">With another role, {ON_DEPARTURE}</p>}
              </Form>
            )}
          </DialogButton>
        </div>
      )}
    </li>
  );
}
