import type { ReasonName } from "../protocol/reasons.ts";

/** Something that is expected to go wrong now and then. Its message is fit to show to a person. */
export class Failure extends Error {
  override name = "Failure";
  readonly reason: ReasonName;
  /** When a usage limit resets, if that is known. */
  readonly retryAt: Date | undefined;

  constructor(reason: ReasonName, message: string, retryAt?: Date) {
    super(message);
    this.reason = reason;
    this.retryAt = retryAt;
  }
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export const asFailure = (error: unknown) =>
  error instanceof Failure ? error : new Failure("runner-error", messageOf(error));
