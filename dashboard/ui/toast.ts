import { useSyncExternalStore } from "react";
import { explain } from "../api/errors.ts";

/** The last failure that no form was there to show. It stays until dismissed, so that it cannot be missed. */
let message: string | null = null;
const listeners = new Set<() => void>();

function show(next: string | null) {
  message = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const toastError = (error: Error) => show(explain(error));
export const dismissToast = () => show(null);
export const useToast = () => useSyncExternalStore(subscribe, () => message);
