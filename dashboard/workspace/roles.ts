import type { PersonRole, TokenRole } from "../../protocol/actors.ts";

export const personRoles: Record<PersonRole, string> = {
  editor: "Editor: works on tickets, halts and resumes",
  viewer: "Viewer: only reads",
  admin: "Admin: also policy, agents, people and tokens",
};

export const tokenRoles: Record<TokenRole, string> = {
  runner: "Runner: takes one board's jobs",
  ingest: "Ingest: files tickets",
  ...personRoles,
};
