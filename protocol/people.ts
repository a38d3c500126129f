import * as z from "zod";
import { admins, PersonRole, people } from "./actors.ts";
import { name, nothing, page, paging, slug, time } from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";

export const seenBoards = z.array(z.string()).nullable().describe("The boards that they may see. Null is every board");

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
  invitedBy: z.string(),
  expiresAt: time,
});
export type Invitation = z.infer<typeof Invitation>;

const InvitationWithLink = Invitation.extend({ url: z.string().describe("Shown only in this reply") });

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
    reply: Person,
    audited: true,
  }),
  deletePerson: operation({
    summary: "Remove a person and sign their devices out",
    store: "directory",
    route: { method: "DELETE", path: "/people/{name}" },
    roles: admins,
    input: z.object({ name: slug }),
    reply: nothing,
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
