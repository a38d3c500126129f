import * as z from "zod";
import { Author, admins, nobody, people, Role, TokenRole } from "./actors.ts";
import { name, nothing, page, paging, shortPaging, slug, time } from "./fields.ts";
import { operation } from "./operation.ts";

export const seenBoards = z.array(z.string()).nullable().describe("The boards that they may see. Null is every board");

export const Me = Author.extend({
  role: Role,
  board: z.string().nullable().describe("The board that a token is tied to"),
  boards: seenBoards,
});
export type Me = z.infer<typeof Me>;

export const Device = z.object({
  id: z.string(),
  person: z.string(),
  name: z.string(),
  isCurrent: z.boolean().describe("It is the one that asks"),
  createdAt: time,
  lastUsedAt: time.describe("To the hour"),
  expiresAt: time,
});
export type Device = z.infer<typeof Device>;

export const Token = z.object({
  id: z.string(),
  name: z.string(),
  role: TokenRole,
  board: z.string().nullable(),
  createdAt: time,
  createdBy: z.string().describe("The person who made it, or who made the token that made it"),
  orphanedAt: time.nullable().describe("When that person stopped being an admin. They may have a copy, so replace it"),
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
    summary: "Trade the code of a sign-in link or an invitation for a session cookie",
    store: "directory",
    route: { method: "POST", path: "/session", status: 201 },
    roles: "anyone",
    input: z.object({
      code: z.string().trim().min(1).max(200),
      device: name.default("A browser").describe("Without it, named after the User-Agent"),
    }),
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
  listDevices: operation({
    summary: "List the browsers and terminals that are signed in as you. Only an admin may name another person",
    store: "directory",
    route: { method: "GET", path: "/devices" },
    roles: people,
    forAnyBoard: true,
    input: z.object({ person: slug.optional(), ...shortPaging }),
    reply: page(Device),
  }),
  signOutDevice: operation({
    summary: "Sign one of your devices out, or as an admin anyone's",
    store: "directory",
    route: { method: "DELETE", path: "/devices/{id}" },
    roles: people,
    forAnyBoard: true,
    input: z.object({ id: z.string().max(64) }),
    reply: nothing,
    audited: true,
  }),
  signOutOtherDevices: operation({
    summary: "Sign out all of your devices but this one, and void unused links. Only an admin may name another person",
    store: "directory",
    route: { method: "DELETE", path: "/devices" },
    roles: people,
    forAnyBoard: true,
    input: z.object({ person: slug.optional() }),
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
    input: z.object({
      actor: name.optional().describe("The name of a person, or of a token"),
      board: slug.optional(),
      operation: name.optional().describe("Such as updatePolicy"),
      ...paging,
    }),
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
  forgetOtherBoard: operation({
    summary: "Take a deleted board out of the agents' profiles, so that a new one with its slug is closed to them",
    store: "board",
    roles: nobody,
    input: z.object({ slug, other: slug }),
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
