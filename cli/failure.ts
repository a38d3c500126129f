/** An expected end of a command. Its message names the cause and the remedy, and is all that the user sees. */
export class CommandFailure extends Error {
  override name = "CommandFailure";
}

export const hasCode = (error: unknown, code: string) =>
  error instanceof Error && "code" in error && error.code === code;
