import { Refusal } from "../protocol/refusal.ts";
import { Failure } from "../runner/failure.ts";
import { CommandFailure } from "./failure.ts";

/** What to tell the user of an expected error. Any other is a bug, and is thrown on with its stack. */
export function explain(error: unknown): string {
  if (error instanceof CommandFailure || error instanceof Failure || error instanceof Refusal) return error.message;
  // Such as "EACCES: permission denied, mkdir '/data'", which says all there is to say.
  if (error instanceof Error && "syscall" in error) return error.message;
  throw error;
}
