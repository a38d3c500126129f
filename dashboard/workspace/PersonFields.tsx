import { useState } from "react";
import type { PersonRole } from "../../protocol/actors.ts";
import type { Person } from "../../protocol/people.ts";
import { BoardAccess, readBoards } from "../boards/BoardAccess.tsx";
import { Input, Select } from "../ui/Field.tsx";
import type { Fields } from "../ui/Form.tsx";
import { personRoles } from "./roles.ts";

export const readPerson = (fields: Fields) => ({
  displayName: fields.text("displayName") || undefined,
  email: fields.text("email") || null,
  role: fields.choice<PersonRole>("role"),
  boards: readBoards(fields),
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
