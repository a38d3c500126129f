import { statSync } from "node:fs";

/** An expected end of a command. Its message names the cause and the remedy, and is all that the user sees. */
export class CommandFailure extends Error {
  override name = "CommandFailure";
}

export const hasCode = (error: unknown, code: string) =>
  error instanceof Error && "code" in error && error.code === code;

/** A folder opens like a file, and the read that then fails does not know its path. */
export function refuseFolder(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CommandFailure(`${path} is a folder. Name a file.`);
  }
  return path;
}
