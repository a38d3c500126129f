import * as z from "zod";
import { Author, admins, nobody, PersonRole, people, Role, TokenRole } from "./actors.ts";
import { name, nothing, page, paging, slug, time } from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";

const seenBoards = z.array(z.string()).nullable().describe("The boards that they may see. Null is every board");

export const Me = Author.extend({
  role: Role,
  board: z.string().nullable().describe("The board that a token is tied to"),
  boards: seenBoards,
});
export type Me = z.infer<typeof Me>;

export const Person = z.object({
  name: z.string(),
  displayName: z.string(),
  email: z.string().nullable(),
  role: PersonRole,
  boards: seenBoards,
  createdAt: time,
});
export type Person = z.infer<typeof Person>;

export const Token = z.object({
  id: z.string(),
  name: z.string(),
  role: TokenRole,
  board: z.string().nullable(),
  createdAt: time,
  lastUsedAt: time.nullable().describe("To the hour"),
});
export type Token = z.infer<typeof Token>;

export const AuditEntry = z.object({
  id: z.string(),
  at: time,
  actor: Author,
  credentialId: z.string(),
  operation: z.string(),
  board: z.string().nullable(),
  input: z.string().describe("As JSON, cut to 2,000 characters"),
});
export type AuditEntry = z.infer<typeof AuditEntry>;

const personalDetails = {
  displayName: name.optional(),
  email: z.string().trim().toLowerCase().max(254).pipe(z.email("Use an address such as ada@example.com")).nullish(),
  boards: z
    .array(slug)
    .max(limits.boardsPerPerson)
    .nullish()
    .describe("Null is every board, which an admin always has"),
};

const credentialIds = z.array(z.string());

export const accessOperations = {
  getMe: operation({
    summary: "Say who the credential belongs to",
    store: "directory",
    route: { method: "GET", path: "/me" },
    roles: Role.options.filter((role) => role !== "agent"),
    forAnyBoard: true,
    input: z.object({}),
    reply: Me,
  }),
  createSignInLink: operation({
    summary: "Make a link that signs one browser in, once. Only an admin may name another person",
    store: "directory",
    route: { method: "POST", path: "/sign-in-links", status: 201 },
    roles: people,
    forAnyBoard: true,
    input: z.object({ person: slug.optional() }),
    reply: z.object({ id: z.string(), url: z.string().describe("`/sign-in#<code>`"), expiresAt: time }),
    audited: true,
  }),
  getSignInMethods: operation({
    summary: "Say how a person can sign in, besides with a link",
    store: "everywhere",
    route: { method: "GET", path: "/sign-in-methods" },
    roles: "anyone",
    input: z.object({}),
    reply: z.object({ accessUrl: z.string().nullable().describe("Where to go to sign in through Cloudflare Access") }),
  }),
  signIn: operation({
    summary: "Trade a sign-in link's code for a session cookie",
    store: "directory",
    route: { method: "POST", path: "/session", status: 201 },
    roles: "anyone",
    input: z.object({ code: z.string().trim().min(1).max(200), device: name.default("A browser") }),
    reply: Me.extend({ id: z.string() }),
  }),
  signOut: operation({
    summary: "End this browser's session",
    store: "directory",
    route: { method: "DELETE", path: "/session" },
    roles: people,
    forAnyBoard: true,
    input: z.object({}),
    reply: nothing,
    audited: true,
  }),
  listPeople: operation({
    summary: "List the people who can sign in",
    store: "directory",
    route: { method: "GET", path: "/people" },
    roles: people,
    input: z.object(paging),
    reply: page(Person),
  }),
  createPerson: operation({
    summary: "Add a person, who can then be sent a sign-in link",
    store: "directory",
    route: { method: "POST", path: "/people", status: 201 },
    roles: admins,
    input: z.object({ name: slug, role: PersonRole, ...personalDetails }),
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
    summary: "Remove a person and end their sessions",
    store: "directory",
    route: { method: "DELETE", path: "/people/{name}" },
    roles: admins,
    input: z.object({ name: slug }),
    reply: nothing,
    audited: true,
  }),
  listTokens: operation({
    summary: "List tokens, without their secrets",
    store: "directory",
    route: { method: "GET", path: "/tokens" },
    roles: admins,
    input: z.object(paging),
    reply: page(Token),
  }),
  createToken: operation({
    summary: "Make a token, which is shown only in this reply. A runner's token needs a board",
    store: "directory",
    route: { method: "POST", path: "/tokens", status: 201 },
    roles: admins,
    input: z.object({ name, role: TokenRole, board: slug.nullish() }),
    reply: Token.extend({ token: z.string() }),
    audited: true,
  }),
  revokeToken: operation({
    summary: "Revoke a token and close its sockets",
    store: "directory",
    route: { method: "DELETE", path: "/tokens/{id}" },
    roles: admins,
    input: z.object({ id: z.string().max(64) }),
    reply: nothing,
    audited: true,
  }),
  listAudit: operation({
    summary: "Read the audit log, newest first",
    store: "directory",
    route: { method: "GET", path: "/audit" },
    roles: admins,
    input: z.object({ board: slug.optional(), ...paging }),
    reply: page(AuditEntry),
  }),

  signInByEmail: operation({
    summary: "Start a session for the person whose address an identity provider has vouched for",
    store: "directory",
    roles: nobody,
    input: z.object({ email: z.string(), proof: z.string().describe("A digest of its assertion"), expiresAt: time }),
    reply: z.object({ id: z.string() }),
  }),
  recordAudit: operation({
    summary: "Add an object's entry to the audit log",
    store: "directory",
    roles: nobody,
    input: AuditEntry,
    reply: nothing,
  }),
  spreadRevocation: operation({
    summary: "Have every board close the sockets of revoked credentials",
    store: "workspace",
    roles: nobody,
    input: z.object({ credentialIds }),
    reply: nothing,
  }),
  closeSockets: operation({
    summary: "Close the sockets of revoked credentials",
    store: "board",
    roles: nobody,
    input: z.object({ slug, credentialIds }),
    reply: nothing,
  }),
};
