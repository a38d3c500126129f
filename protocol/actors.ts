import * as z from "zod";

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
  /** Set for an agent: the lease that its token is tied to. */
  run?: { id: string; fence: number };
  /** Set when the act is a job's own, which neither voids that job nor triggers it again. */
  job?: { id: number; ticketId: number | null; agent: string | null };
  /** Set when the act is an automation's. */
  automationId?: string;
  /** Set for an agent or automation of another board: how deep the chain behind its act is. */
  depth?: number;
}

export const signalbox: Actor = { kind: "system", name: "signalbox", role: "admin", credentialId: "system" };

/** The person whom the admin secret acts as. Every workspace and board has them. */
export const OWNER = "owner";
