import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { PersonRole } from "../../protocol/actors.ts";
import type { Person } from "../../protocol/people.ts";
import { readAll } from "../api/queries.ts";
import { Check } from "../ui/Check.tsx";
import { Input, Select } from "../ui/Field.tsx";
import type { Fields } from "../ui/Form.tsx";
import { Pending } from "../ui/Pending.tsx";
import { personRoles } from "./roles.ts";

export const readPerson = (fields: Fields) => ({
  displayName: fields.text("displayName") || undefined,
  email: fields.text("email") || null,
  role: fields.choice<PersonRole>("role"),
  boards: fields.text("reach") === "chosen" ? fields.list("boards", /,/) : null,
});

export function PersonFields({ person, isOwner }: { person?: Person; isOwner?: boolean }) {
  const [role, setRole] = useState<string>(person?.role ?? "editor");
  return (
    <>
      <Input name="displayName" label="Display name" defaultValue={person?.displayName} />
      <Input
        name="email"
        label="Email"
        type="email"
        hint="Optional. Cloudflare Access knows a person by it. Signalbox sends nothing there."
        defaultValue={person?.email ?? ""}
      />
      <Select
        name="role"
        label="Role"
        hint={isOwner ? "The owner is always an admin." : role === "admin" && "An admin sees every board."}
        options={Object.entries(personRoles).filter(([each]) => !isOwner || each === "admin")}
        value={role}
        onChange={({ target }) => setRole(target.value)}
      />
      {role !== "admin" && <BoardAccess boards={person?.boards ?? null} />}
    </>
  );
}

function BoardAccess({ boards }: { boards: string[] | null }) {
  const [reach, setReach] = useState(boards ? "chosen" : "all");
  const [chosen, setChosen] = useState(boards ?? []);
  const all = useQuery(readAll("listBoards", {}));
  const toggle = (slug: string) =>
    setChosen(chosen.includes(slug) ? chosen.filter((each) => each !== slug) : [...chosen, slug]);
  return (
    <>
      <Select
        name="reach"
        label="Boards"
        options={[
          ["all", "Every board, new ones too"],
          ["chosen", "Only the boards that I choose"],
        ]}
        value={reach}
        onChange={({ target }) => setReach(target.value)}
      />
      {reach === "chosen" && (
        <fieldset className="board-choice">
          <legend className="unseen">Chosen boards</legend>
          <input type="hidden" name="boards" value={chosen.join()} />
          <Pending query={all} />
          {all.data?.map(({ slug, name }) => (
            <Check key={slug} label={name} checked={chosen.includes(slug)} onChange={() => toggle(slug)} />
          ))}
        </fieldset>
      )}
    </>
  );
}
