import { type ProblemName, Refusal } from "../../protocol/refusal.ts";

export const isRefusal = (error: unknown, name: ProblemName) => error instanceof Refusal && error.is(name);

export function explain(error: Error): string {
  // How fetch says that nothing answered.
  if (error instanceof TypeError) return "Signalbox did not answer. Check your connection, then try again.";
  return error.message;
}
