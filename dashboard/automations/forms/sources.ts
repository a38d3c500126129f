import { useQuery } from "@tanstack/react-query";
import { read } from "../../api/queries.ts";
import { useBoard } from "../../board/context.ts";
import type { Options } from "../../ui/Field.tsx";
import type { FieldForm } from "./derive.ts";
import { choiceName, type Source } from "./wording.ts";

export const placeholders: Record<string, string> = {
  "{assignee}": "the assignee",
  "{previousAssignee}": "the previous assignee",
  "{mentioned}": "whoever was mentioned",
};

export interface Offer {
  options: Options;
  /** Other values may be typed. */
  isOpen: boolean;
}

/** The values that a field offers, from its schema or from the board. */
export function useOffer({ choices }: FieldForm, from: Source | undefined): Offer {
  const { slug, columns, members, labels } = useBoard();
  const automations = useQuery(read("getAutomations", { slug })).data?.automations ?? [];
  const named = (things: { name: string }[]): Options => things.map(({ name }) => [name, name]);
  const offers: Record<Source, Offer> = {
    column: { options: named(columns), isOpen: false },
    member: { options: named(members), isOpen: false },
    target: { options: [...Object.entries(placeholders), ...named(members)], isOpen: false },
    automation: { options: automations.map(({ id }) => [id, id]), isOpen: false },
    label: { options: named(labels), isOpen: true },
    name: { options: named(members), isOpen: true },
  };
  if (choices) return { options: choices.map((choice) => [choice, choiceName(choice)]), isOpen: false };
  return from ? offers[from] : { options: [], isOpen: true };
}
