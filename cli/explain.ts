import { Refusal } from "../protocol/refusal.ts";
import { Failure } from "../runner/failure.ts";
import { CommandFailure } from "./failure.ts";

const pathFaults: Record<string, string> = {
  ENOENT: "does not exist. Check the path.",
  EACCES: "is closed to this user: permission denied. Change its permissions, or name another path.",
  EISDIR: "is a folder. Name a file.",
  ENOTDIR: "leads through a file, where a folder is needed. Check the path.",
  EEXIST: "is in the way. Move it, or name another path.",
};

/** What to tell the user of an expected error. Any other is a bug, and is thrown on with its stack. */
export function explain(error: unknown): string {
  if (error instanceof CommandFailure || error instanceof Failure || error instanceof Refusal) return error.message;
  if (!(error instanceof Error && "syscall" in error)) throw error;
  const { code = "", path } = error as NodeJS.ErrnoException;
  return path && pathFaults[code] ? `${path} ${pathFaults[code]}` : error.message;
}
