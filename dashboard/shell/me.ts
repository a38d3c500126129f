import { createContext, use } from "react";
import type { Me } from "../../protocol/access.ts";

export const MeContext = createContext<Me | null>(null);

/** The server enforces the roles; these flags only keep controls that it would refuse off the screen. */
export function useMe() {
  const me = use(MeContext);
  if (!me) throw new Error("useMe needs a signed-in person above it");
  const isAdmin = me.role === "admin";
  const canEdit = isAdmin || me.role === "editor";
  const seesEveryBoard = me.boards === null;
  return { ...me, isAdmin, canEdit, seesEveryBoard, canHaltAll: canEdit && seesEveryBoard };
}
