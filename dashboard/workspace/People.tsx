import { useQuery } from "@tanstack/react-query";
import { Pencil, Plus, Trash2 } from "lucide-react";
import type { PersonRole } from "../../protocol/actors.ts";
import type { Person } from "../../protocol/people.ts";
import { change, readAll } from "../api/queries.ts";
import { useMe } from "../shell/me.ts";
import { SignInLink } from "../sign-in/SignInLink.tsx";
import { Avatar } from "../ui/Avatar.tsx";
import type { ButtonProps } from "../ui/Button.tsx";
import { ConfirmButton, DialogButton } from "../ui/Dialog.tsx";
import { Input, Select } from "../ui/Field.tsx";
import { type Fields, Form } from "../ui/Form.tsx";
import { Pending } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { personRoles } from "./roles.ts";

export function People() {
  const me = useMe();
  const people = useQuery(readAll("listPeople", {}));
  const add = <PersonButton title="New person" button={{ icon: Plus, children: "Add person" }} />;
  return (
    <>
      <SectionHead title="People" action={me.isAdmin && add}>
        Everyone who can sign in. A sign-in link admits one browser, such as your phone's.
      </SectionHead>
      <Pending query={people} />
      <ul className="panel rows">
        {people.data?.map((person) => {
          const { name } = person;
          return (
            <li key={name}>
              <Avatar kind="person" name={name} />
              <div className="grow">
                <strong>{person.displayName}</strong> <span className="soft">@{name}</span>
                <p className="soft small">
                  {person.role}
                  {name === me.name && " · you"}
                </p>
              </div>
              <div className="row">
                {me.isAdmin && name !== me.name && (
                  <ConfirmButton
                    button={{ look: "quiet", icon: Trash2, label: `Remove ${name}` }}
                    question={`Remove ${name}?`}
                    consequence="They are signed out everywhere. What they wrote stays."
                    verb="Remove"
                    action={() => change("deletePerson", { name })}
                  />
                )}
                {me.isAdmin && (
                  <PersonButton
                    title={`@${name}`}
                    button={{ look: "quiet", icon: Pencil, label: `Edit ${name}` }}
                    person={person}
                  />
                )}
                {(me.isAdmin || name === me.name) && (
                  <SignInLink person={name} label={`Sign-in link for ${name}`}>
                    Sign-in link
                  </SignInLink>
                )}
              </div>
            </li>
          );
        })}
      </ul>
    </>
  );
}

function PersonButton({ title, button, person }: { title: string; button: ButtonProps; person?: Person }) {
  const save = (fields: Fields) =>
    change(person ? "updatePerson" : "createPerson", {
      name: person?.name ?? fields.text("name"),
      displayName: fields.text("displayName") || undefined,
      role: fields.choice<PersonRole>("role"),
    });
  return (
    <DialogButton title={title} button={button}>
      {(close) => (
        <Form submit={person ? "Save" : "Add"} onCancel={close} onSubmit={(fields) => save(fields).then(close)}>
          {!person && <Input name="name" label="Name" hint="Letters, digits and dashes." required autoFocus />}
          <Input name="displayName" label="Display name" defaultValue={person?.displayName} />
          <Select name="role" label="Role" options={Object.entries(personRoles)} defaultValue={person?.role} />
        </Form>
      )}
    </DialogButton>
  );
}
