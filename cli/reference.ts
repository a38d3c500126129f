import { InvalidArgumentError } from "commander";

/** A ticket or an approval, by its number on its board. */
export interface Reference {
  board?: string;
  id: number;
}

export function readReference(typed: string): Reference | undefined {
  const [, board, id] = /^(?:([a-z0-9-]+)[/#]|#)?([1-9]\d{0,14})$/.exec(typed.trim().toLowerCase()) ?? [];
  return id ? { board, id: Number(id) } : undefined;
}

export function parseReference(typed: string): Reference {
  const reference = readReference(typed);
  if (!reference) throw new InvalidArgumentError("Use a number such as 12, or a board and a number such as shop/12.");
  return reference;
}
