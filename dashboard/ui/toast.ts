import { explain } from "../api/errors.ts";
import { sharedState } from "./shared-state.ts";

/** The last failure that no form was there to show. It stays until dismissed, so that it cannot be missed. */
const message = sharedState<string | null>(null);

export const toastError = (error: Error) => message.set(explain(error));
export const dismissToast = () => message.set(null);
export const useToast = message.useValue;
