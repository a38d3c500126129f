import type { Actor } from "../../protocol/actors.ts";
import type { Operation } from "../../protocol/operation.ts";
import { refuse } from "../../protocol/refusal.ts";

export const hasRole = (actor: Actor, { roles }: Pick<Operation, "roles">) =>
  roles === "anyone" || roles.includes(actor.role);

/** `board` is the board that the request is about, if it is about one. */
export function authorize(actor: Actor, operation: Pick<Operation, "roles" | "forAnyBoard">, board: unknown): void {
  if (!hasRole(actor, operation)) {
    throw refuse("forbidden", `The role ${actor.role} may not do this. It takes: ${String(operation.roles)}.`);
  }
  if (actor.board === undefined || operation.forAnyBoard) return;
  if (typeof board !== "string" || board.toLowerCase() !== actor.board) {
    throw refuse("forbidden", `This token is good only for the board ${actor.board}.`);
  }
}
