import type { Token } from "../protocol/access.ts";
import type { PersonRole } from "../protocol/actors.ts";
import type { Client } from "../protocol/client.ts";
import { limits } from "../protocol/limits.ts";
import { readEveryPage } from "../protocol/paging.ts";
import type { Departure } from "../protocol/people.ts";
import { apiAt } from "./credentials.ts";
import { commandLine } from "./installation.ts";
import { show } from "./output.ts";
import { table } from "./table.ts";
import { oneLine } from "./terminal.ts";

interface Flags {
  data?: string;
}

interface InviteFlags extends Flags {
  role: PersonRole;
  board?: string[];
  email?: string;
  displayName?: string;
  resend?: boolean;
}

const readInvitations = (api: Client) => readEveryPage(api.listInvitations);

export async function listPeople(flags: Flags): Promise<void> {
  const api = apiAt({ data: flags.data });
  const [me, people] = await Promise.all([api.getMe({}), readEveryPage(api.listPeople)]);
  const invitations = me.role === "admin" && me.boards === null ? await readInvitations(api) : [];
  const rows = [
    ...people.map((person) => ({ ...person, state: "active" })),
    ...invitations.map((each) => ({ ...each, state: each.state === "pending" ? "invited" : "invitation expired" })),
  ];
  show(
    { items: people, invitations },
    table(rows, {
      name: ({ name }) => name,
      role: ({ role }) => role,
      state: ({ state }) => state,
      email: ({ email }) => email,
      boards: ({ boards }) => (boards === null ? "all" : boards.join(", ") || "none"),
    }),
  );
}

export async function invite(name: string, flags: InviteFlags): Promise<void> {
  const api = apiAt({ data: flags.data });
  const { role, board: boards, email, displayName } = flags;
  const invitation = await (flags.resend
    ? api.renewInvitation({ name })
    : api.createInvitation({ name, role, boards, email, displayName }));
  // Only the link goes to stdout, so that it can be piped into a message.
  console.error(`Send this link to ${name}. It works once, within ${limits.invitationDays} days:`);
  show(invitation, invitation.url);
}

export async function remove(name: string, flags: Flags): Promise<void> {
  const api = apiAt({ data: flags.data });
  if ((await readInvitations(api)).some((invitation) => invitation.name === name)) {
    await api.revokeInvitation({ name });
    return show({ name, removed: "invitation" }, `Revoked the invitation of ${name}.`);
  }
  const departure = await api.deletePerson({ name });
  const lines = [`Removed ${name}, and signed their devices out.`, ...describeDeparture(departure)];
  show({ name, removed: "person", ...departure }, lines.join("\n"));
}

const describeToken = ({ role, id, name }: Token) => `${role} token ${id} (${oneLine(name)})`;

const describeDeparture = ({ revokedTokens, revokedInvitations, orphanedTokens }: Departure) => [
  ...revokedTokens.map((token) => `Revoked their ${describeToken(token)}.`),
  ...revokedInvitations.map((name) => `Revoked their invitation of ${name}.`),
  ...orphanedTokens.map((token) => {
    const remedy =
      token.role === "runner"
        ? `Run \`${commandLine("token", "rotate")}\` beside its runner`
        : `Make a new one, then run \`${commandLine("token", "revoke", token.id)}\``;
    return `Their ${describeToken(token)} still works, and they may have a copy. ${remedy}.`;
  }),
];
