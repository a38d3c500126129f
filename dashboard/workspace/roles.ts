import type { PersonRole, TokenRole } from "../../protocol/actors.ts";

export const personRoles: Record<PersonRole, string> = {
  editor: "Editor: tickets, alerts and halts",
  viewer: "Viewer: only reads",
  admin: "Admin: also policy, people and tokens",
};

export const tokenRoles: Record<TokenRole, string> = {
  runner: "Runner: takes one board's jobs",
  ingest: "Ingest: files tickets, raises alerts",
  ...personRoles,
};

const BOARDS_NAMED = 3;

export function describeAccess({ role, boards }: { role: TokenRole; boards: string[] | null }): string {
  const title = tokenRoles[role].split(":")[0];
  if (boards === null) return `${title} on every board`;
  if (boards.length === 0) return `${title} on no board`;
  const more = boards.length > BOARDS_NAMED ? ` and ${boards.length - BOARDS_NAMED} more` : "";
  return `${title} on ${boards.slice(0, BOARDS_NAMED).join(", ")}${more}`;
}
