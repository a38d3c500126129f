import { type Author, OWNER } from "../../protocol/actors.ts";
import { crew } from "../../protocol/crew.ts";
import { type ImportSetup, importKey } from "../../protocol/imports.ts";
import { limits } from "../../protocol/limits.ts";
import { type Destination, withinRoom } from "./destination.ts";
import type { Notes } from "./notes.ts";
import type { Tables } from "./source.ts";
import { toModel, toName, toSlug } from "./values.ts";
import type { Workspace } from "./workspace.ts";

type Member = ImportSetup["members"][number];

const newBoardMembers: Pick<Member, "name" | "kind">[] = [
  { name: OWNER, kind: "person" },
  ...Object.keys(crew).map((name) => ({ name, kind: "agent" as const })),
];

export function planMembers(
  tables: Tables,
  workspace: Workspace | undefined,
  { board, state }: Destination,
  notes: Notes,
) {
  const wanted = membersIn(tables, workspace, notes);
  const present = board?.members ?? newBoardMembers;
  const was = (kind: Member["kind"], name: string) => importKey(kind, name) in state.names;
  const needsRoom = ({ name }: Member) =>
    !was("person", name) && !was("agent", name) && !present.some((member) => member.name === name);
  const members = withinRoom(
    [...wanted.values()].filter(({ name, kind }) => !was(kind, name) && !was("agent", name)),
    needsRoom,
    limits.membersPerBoard - present.length,
    ({ name }) => notes.leftOut(`Members past the limit of ${limits.membersPerBoard}`, name),
  );

  const kinds = new Map([...present, ...members.filter(needsRoom)].map(({ name, kind }) => [name, kind]));
  for (const { name, kind } of members)
    if (kind === "agent" && kinds.has(name) && was("person", name)) kinds.set(name, kind);
  const all = [...kinds].map(([name, kind]) => ({ name, kind }));
  const agents = all.flatMap(({ name, kind }) => (kind === "agent" ? [name] : []));
  const bySourceSlug = new Map(tables.Members.map((member) => [member.Slug.trim().toLowerCase(), nameOf(member)]));
  const nameFor = (written: string) => bySourceSlug.get(written.toLowerCase()) ?? toSlug(written);

  function assigneeFor(written: string, ticketId: string): string | null {
    const slug = withoutPrefix(written);
    if (slug === "") return null;
    if (kinds.has(nameFor(slug))) return nameFor(slug);
    notes.changed("Tickets of someone who is no member are unassigned", `#${ticketId}: ${slug}`);
    return null;
  }

  function authorFor(written: string): Author {
    const name = toName(withoutPrefix(written), notes) || "unknown";
    const member = wanted.get(nameFor(name));
    // KittyClaw has one user, so with no workspace to tell by, any other member is most likely an agent.
    if (member) return { kind: workspace || member.name === OWNER ? member.kind : "agent", name: member.name };
    if (/^\s*agent:/i.test(written)) return { kind: "agent", name };
    const kind = name.toLowerCase();
    return { kind: kind === "automation" || kind === "system" ? kind : "integration", name };
  }

  return { members, found: wanted.size, all, agents, assigneeFor, authorFor };
}

const withoutPrefix = (written: string) => written.trim().replace(/^agent:\s*/i, "");

const nameOf = ({ Id, Name, Slug }: Tables["Members"][number]) => toSlug(Slug) || toSlug(Name) || `member-${Id}`;

function membersIn({ Members }: Tables, workspace: Workspace | undefined, notes: Notes): Map<string, Member> {
  const skilled = workspace?.agents.filter((name) => name !== OWNER) ?? [];
  const members = new Map<string, Member>();
  function add(name: string, displayName: string, model: string | null): void {
    const builtIn = Object.hasOwn(crew, name) ? crew[name] : undefined;
    const kind = builtIn || skilled.includes(name) ? "agent" : "person";
    members.set(name, { name, displayName: displayName || builtIn?.displayName || name, kind, model });
    if (workspace && builtIn && !skilled.includes(name)) {
      notes.changed("Members with no SKILL.md are now Signalbox's own agents of those names", name);
    }
    if (builtIn && builtIn.profile.access !== "write") {
      notes.changed(
        "Agents that every board has keep their access here, which cannot change code",
        `${name}: ${builtIn.profile.access}`,
      );
    }
  }

  for (const row of Members) {
    const name = nameOf(row);
    if (name !== row.Slug) notes.changed("Members were given a slug that fits", `${row.Name}: ${name}`);
    if (members.has(name)) notes.changed("Members with the same slug became one", name);
    else add(name, toName(row.Name, notes), toModel(row.DefaultModel, notes));
  }
  if (!members.has(OWNER)) add(OWNER, "Owner", null);
  for (const name of skilled) if (!members.has(name)) add(name, "", null);
  return members;
}
