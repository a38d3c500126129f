import * as z from "zod";
import { seenBoards, Token } from "./access.ts";
import { admins, PersonRole, people } from "./actors.ts";
import { name, nothing, page, paging, slug, time } from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";

export const Person = z.object({
  name: z.string(),
  displayName: z.string(),
  email: z.string().nullable().describe("Shown only to admins and to the person"),
  role: PersonRole,
  boards: seenBoards,
  createdAt: time,
});
export type Person = z.infer<typeof Person>;

export const Invitation = Person.extend({
  id: z.string().describe("Of its present link"),
  state: z.enum(["pending", "expired"]),
  invitedBy: z.string().describe("The person who made its present link, or who made the token that did"),
  expiresAt: time,
});
export type Invitation = z.infer<typeof Invitation>;

const InvitationWithLink = Invitation.extend({ url: z.string().describe("Shown only in this reply") });

/** What became of the things that someone made, now that they are removed or no longer an admin. */
export const Departure = z.object({
  revokedTokens: z.array(Token).describe("Their admin, editor and viewer tokens"),
  orphanedTokens: z.array(Token).describe("Their runner and ingest tokens, which work until you replace them"),
  revokedInvitations: z.array(z.string()).describe("The names of those whom they had invited"),
});
export type Departure = z.infer<typeof Departure>;

const personalDetails = {
  displayName: name.optional(),
  email: z.string().trim().toLowerCase().max(254).pipe(z.email("Use an address such as ada@example.com")).nullish(),
  boards: z
    .array(slug)
    .max(limits.boardsPerPerson)
    .nullish()
    .describe("Null is every board, which an admin always has"),
};

const newcomer = z.object({ name: slug, role: PersonRole, ...personalDetails });

export const peopleOperations = {
  listPeople: operation({
    summary: "List the people who can sign in, and share a board with you",
    store: "directory",
    route: { method: "GET", path: "/people" },
    roles: people,
    forAnyBoard: true,
    input: z.object(paging),
    reply: page(Person),
  }),
  createPerson: operation({
    summary: "Add a person, who can then be sent a sign-in link",
    store: "directory",
    route: { method: "POST", path: "/people", status: 201 },
    roles: admins,
    input: newcomer,
    reply: Person,
    audited: true,
  }),
  updatePerson: operation({
    summary: "Change a person's role, boards, email address or display name",
    store: "directory",
    route: { method: "PATCH", path: "/people/{name}" },
    roles: admins,
    input: z.object({ name: slug, role: PersonRole.optional(), ...personalDetails }),
    reply: Person.extend(Departure.shape),
    audited: true,
  }),
  deletePerson: operation({
    summary:
      "Remove a person, sign their devices out, and revoke their invitations and all but runner and ingest tokens",
    store: "directory",
    route: { method: "DELETE", path: "/people/{name}" },
    roles: admins,
    input: z.object({ name: slug }),
    reply: Departure,
    audited: true,
  }),
  listInvitations: operation({
    summary: "List the invitations that nobody has accepted",
    store: "directory",
    route: { method: "GET", path: "/invitations" },
    roles: admins,
    input: z.object(paging),
    reply: page(Invitation),
  }),
  createInvitation: operation({
    summary: "Make a link that adds a person and signs them in. Signalbox does not send it",
    store: "directory",
    route: { method: "POST", path: "/invitations", status: 201 },
    roles: admins,
    input: newcomer,
    reply: InvitationWithLink,
    audited: true,
  }),
  renewInvitation: operation({
    summary: "Give an invitation a new link, with its full time. The old link stops working",
    store: "directory",
    route: { method: "POST", path: "/invitations/{name}/renew" },
    roles: admins,
    input: z.object({ name: slug }),
    reply: InvitationWithLink,
    audited: true,
  }),
  revokeInvitation: operation({
    summary: "Withdraw an invitation",
    store: "directory",
    route: { method: "DELETE", path: "/invitations/{name}" },
    roles: admins,
    input: z.object({ name: slug }),
    reply: nothing,
    audited: true,
  }),
};
