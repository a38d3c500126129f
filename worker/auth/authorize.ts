import { type Actor, ADMIN_SECRET_ID, requireAccess } from "../../protocol/actors.ts";
import type { Operation } from "../../protocol/operation.ts";
import { refuse } from "../../protocol/refusal.ts";

export const hasRole = (actor: Actor, { roles }: Pick<Operation, "roles">) =>
  roles === "anyone" || roles.includes(actor.role);

/** `board` is the board that the request is about, if it is about one. */
export function authorize(
  actor: Actor,
  operation: Pick<Operation, "roles" | "forAnyBoard" | "needsAdminSecret">,
  board?: string,
): void {
  if (!hasRole(actor, operation)) {
    const roles = [operation.roles].flat().join(", ");
    throw refuse("forbidden", `The role ${actor.role} may not do this. It takes: ${roles}.`);
  }
  if (!operation.forAnyBoard) requireAccess(actor, board ?? null);
  if (operation.needsAdminSecret && actor.credentialId !== ADMIN_SECRET_ID) {
    throw refuse("forbidden", "This takes the admin secret itself. For a command, set SIGNALBOX_TOKEN to it.");
  }
}
