import * as z from "zod";
import { refuse } from "./refusal.ts";

export const PersonRole = z.enum(["admin", "editor", "viewer"]);
export const TokenRole = z.enum([...PersonRole.options, "runner", "ingest"]);
export const Role = z.enum([...TokenRole.options, "agent"]);
export type PersonRole = z.infer<typeof PersonRole>;
export type TokenRole = z.infer<typeof TokenRole>;
export type Role = z.infer<typeof Role>;

export const admins = ["admin"] as const;
export const editors = [...admins, "editor"] as const;
export const people = [...editors, "viewer"] as const;
export const readers = [...people, "runner", "agent"] as const;
export const runners = [...admins, "runner"] as const;
/** For operations that only the control plane's own parts may call. */
export const nobody = [] as const;

/** Who did something, as shown. */
export const Author = z.object({
  kind: z.enum(["person", "agent", "runner", "integration", "automation", "system"]),
  name: z.string(),
});
export type Author = z.infer<typeof Author>;

/** Who is asking. It comes from the credential, never from the request's body. */
export interface Actor extends Author {
  role: Role;
  /** Names the credential without revealing it. */
  credentialId: string;
  /** The address at which people reach Signalbox, for links. Absent when Signalbox acts by itself. */
  origin?: string;
  /** Set when the credential is good for one board only. */
  board?: string;
  /** Set when the credential stands for one of the workspace's people. A token has only a name, which anyone might share. */
  person?: string;
  /** Set for a person who may see only some boards. Read it through `boardsOf`. */
  boards?: readonly string[];
  /** Set for an agent: the lease that its token is tied to. */
  run?: { id: string; fence: number };
  /** Set when the act is a job's own, which neither voids that job nor triggers it again. */
  job?: { id: number; ticketId: number | null; agent: string | null };
  /** Set when the act is an incoming message's, which asks for work and lifts no brake. */
  byMessage?: true;
  /** Set when the act is an automation's. */
  automationId?: string;
  /** Set for an agent or automation of another board: how deep the chain behind its act is. */
  depth?: number;
}

/** The boards that an actor may see, or null for all of them. Whatever crosses boards goes by this. */
export const boardsOf = ({ board, boards }: Actor): readonly string[] | null =>
  board === undefined ? (boards ?? null) : [board];

/** What belongs to no board is seen only by those who see every board. */
export const maySee = (actor: Actor, slug: string | null) => boardsOf(actor)?.some((each) => each === slug) ?? true;

export function requireAccess(actor: Actor, slug: string | null): void {
  if (maySee(actor, slug)) return;
  if (actor.board !== undefined) throw refuse("forbidden", `This token is good only for the board ${actor.board}.`);
  const what = slug === null ? "This takes access to every board" : `You have no access to the board "${slug}"`;
  throw refuse("forbidden", `${what}. An admin can give it, under People.`);
}

/** Stands for all of a person's credentials where one credential's id would, so that their sockets close together. */
export const credentialsOf = (person: string) => `person:${person}`;

export const signalbox: Actor = { kind: "system", name: "signalbox", role: "admin", credentialId: "system" };

export const ADMIN_SECRET_ID = "admin-secret";

/** The person whom the admin secret acts as. Every workspace and board has them. */
export const OWNER = "owner";
