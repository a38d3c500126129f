import { useQuery } from "@tanstack/react-query";
import { Plus, Trash2 } from "lucide-react";
import type { Member } from "../../protocol/members.ts";
import { change, readAll } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { NotebookButton } from "../documents/Notebook.tsx";
import { useMe } from "../shell/me.ts";
import { AdminForm } from "../ui/AdminForm.tsx";
import { Avatar } from "../ui/Avatar.tsx";
import { ActionButton } from "../ui/Button.tsx";
import { ConfirmButton, DialogButton } from "../ui/Dialog.tsx";
import { Input, Select } from "../ui/Field.tsx";
import { type Fields, Form } from "../ui/Form.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { autonomies, ProfileFields, readProfile } from "./ProfileFields.tsx";
import { Suggestions } from "./Suggestions.tsx";

export function Members() {
  const { members } = useBoard();
  return (
    <>
      <SectionHead title="Members" action={useMe().isAdmin && <NewMember />}>
        The people and agents that tickets can be assigned to. An agent's instructions are in the repository, in{" "}
        <code>.agents/&lt;name&gt;/SKILL.md</code>.
      </SectionHead>
      <ul className="panel rows">
        {members.map((member) => (
          <MemberRow key={member.name} member={member} />
        ))}
      </ul>
      {useMe().isAdmin && <Candidates />}
    </>
  );
}

/** People who may see this board, and whom its tickets cannot yet be assigned to. */
function Candidates() {
  const { slug, members } = useBoard();
  const candidates = useQuery(readAll("listPeople", {})).data?.filter(
    ({ name, boards }) => (boards?.includes(slug) ?? true) && !members.some((member) => member.name === name),
  );
  if (!candidates?.length) return null;
  return (
    <>
      <SectionHead title="Others with access">Add a person to assign tickets to them.</SectionHead>
      <ul className="panel rows">
        {candidates.map(({ name, displayName }) => (
          <li key={name}>
            <Avatar kind="person" name={displayName} />
            <div className="grow">
              <strong>{displayName}</strong> <span className="soft">@{name}</span>
            </div>
            <ActionButton
              label={`Add ${name}`}
              action={() => change("createMember", { slug, name, displayName, kind: "person" })}
            >
              Add
            </ActionButton>
          </li>
        ))}
      </ul>
    </>
  );
}

function MemberRow({ member: { name, displayName, kind, profile } }: { member: Member }) {
  const { slug } = useBoard();
  const { isAdmin } = useMe();
  const save = (fields: Fields) =>
    change("updateMember", {
      slug,
      name,
      displayName: fields.text("displayName"),
      profile: profile ? readProfile(fields) : undefined,
    });
  const verb = isAdmin ? "Edit" : "View";
  return (
    <li>
      <Avatar kind={kind} name={name} />
      <div className="grow">
        <strong>{displayName}</strong> <span className="soft">@{name}</span>
        <p className="soft small">
          {profile
            ? `Agent · ${profile.model ?? "default model"} · ${profile.access} access · ${autonomies[profile.autonomy].toLowerCase()}`
            : "Person"}
        </p>
      </div>
      {profile && <NotebookButton agent={name} />}
      {isAdmin && (
        <ConfirmButton
          button={{ look: "quiet", icon: Trash2, label: `Remove ${name}` }}
          question={`Remove ${name} from this board?`}
          consequence={`Their tickets become unassigned${profile ? ", and their notebook is deleted" : ""}.`}
          verb="Remove"
          action={() => change("deleteMember", { slug, name })}
        />
      )}
      {(isAdmin || profile) && (
        <DialogButton title={`@${name}`} wide={profile !== null} button={{ label: `${verb} ${name}`, children: verb }}>
          {(close) => (
            <AdminForm onSubmit={(fields) => save(fields).then(close)}>
              <Input name="displayName" label="Display name" defaultValue={displayName} required />
              {profile && <ProfileFields profile={profile} />}
            </AdminForm>
          )}
        </DialogButton>
      )}
      {profile && <Suggestions agent={name} />}
    </li>
  );
}

function NewMember() {
  const { slug } = useBoard();
  const add = (fields: Fields) =>
    change("createMember", { slug, name: fields.text("name"), kind: fields.choice<Member["kind"]>("kind") });
  return (
    <DialogButton title="New member" button={{ icon: Plus, children: "Add member" }}>
      {(close) => (
        <Form submit="Add" onCancel={close} onSubmit={(fields) => add(fields).then(close)}>
          <Input name="name" label="Name" hint="As in an @mention: letters, digits and dashes." required autoFocus />
          <Select
            name="kind"
            label="Kind"
            hint="To let a person sign in, invite them under Workspace too."
            options={[
              ["agent", "Agent"],
              ["person", "Person"],
            ]}
          />
        </Form>
      )}
    </DialogButton>
  );
}
