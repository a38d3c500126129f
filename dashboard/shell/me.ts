import { createContext, use } from "react";
import type { Me } from "../../protocol/access.ts";

export const MeContext = createContext<Me | null>(null);

/** The server enforces the roles; `canEdit` and `isAdmin` only keep controls that it would refuse off the screen. */
export function useMe() {
  const me = use(MeContext);
  if (!me) throw new Error("useMe needs a signed-in person above it");
  return { ...me, isAdmin: me.role === "admin", canEdit: me.role === "admin" || me.role === "editor" };
}
