import * as prompts from "@clack/prompts";
import { CommandFailure } from "../failure.ts";
import { wordStream } from "../output.ts";

/** Every question has a default, which is the answer under `--yes`. */
export interface Questions {
  confirm(message: string, byDefault: boolean): Promise<boolean>;
  text(message: string, byDefault: string): Promise<string>;
  secret(message: string): Promise<string>;
  /** The first option is the default. */
  select(message: string, options: [Choice, ...Choice[]]): Promise<string>;
}

interface Choice {
  value: string;
  label: string;
}

export const takeDefaults: Questions = {
  confirm: async (_, byDefault) => byDefault,
  text: async (_, byDefault) => byDefault,
  secret: async () => "",
  select: async (_, [first]) => first.value,
};

export const askAtTerminal: Questions = {
  confirm: async (message, initialValue) =>
    answered(await prompts.confirm({ message, initialValue, output: wordStream() })),
  text: async (message, initialValue) =>
    answered(await prompts.text({ message, initialValue, output: wordStream() })).trim(),
  secret: async (message) => answered(await prompts.password({ message, output: wordStream() })).trim(),
  select: async (message, options) => answered(await prompts.select({ message, options, output: wordStream() })),
};

function answered<Answer>(answer: Answer | typeof prompts.CANCEL_SYMBOL): Answer {
  if (prompts.isCancel(answer)) throw new CommandFailure("Cancelled. Run init again to go on from here.");
  return answer;
}
