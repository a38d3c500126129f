import { isDeepStrictEqual } from "node:util";
import type { Reply } from "../../protocol/operations.ts";
import { plural } from "../../protocol/words.ts";
import { commandLine } from "../installation.ts";
import { oneLine } from "../terminal.ts";
import type { AutomationSet } from "./file.ts";

export const describeSize = ({ automations }: AutomationSet) =>
  `${plural(automations.length, "automation")} (${automations.filter(({ enabled }) => enabled).length} on)`;

/** What it takes to make one set into the other. No lines means that they are the same. */
export function differences(from: AutomationSet, to: AutomationSet): string[] {
  const [before, after] = [byId(from), byId(to)];
  const kept = [...after.keys()].filter((id) => before.has(id));
  const isReordered = [...before.keys()].filter((id) => after.has(id)).some((id, index) => id !== kept[index]);
  const groups = {
    add: [...after.keys()].filter((id) => !before.has(id)),
    change: [
      ...kept.filter((id) => !isDeepStrictEqual(before.get(id), after.get(id))),
      ...(isReordered ? ["their order"] : []),
      ...(from.minDescriptionLength === to.minDescriptionLength ? [] : ["minDescriptionLength"]),
    ],
    remove: [...before.keys()].filter((id) => !after.has(id)),
  };
  return Object.entries(groups)
    .filter(([, ids]) => ids.length > 0)
    .map(([verb, ids]) => `  ${verb.padEnd(8)}${oneLine(ids.join(", "))}`);
}

const byId = ({ automations }: AutomationSet) => new Map(automations.map((automation) => [automation.id, automation]));

export function remarks({ notices, createdMembers }: Reply<"putAutomations">, created: string): string[] {
  const lines = notices.map(({ automationId, field, message }) =>
    oneLine(`note: ${automationId === null ? field : `${automationId}, ${field}`}: ${message}`),
  );
  if (createdMembers.length === 0) return lines;
  return [
    ...lines,
    `${created} ${plural(createdMembers.length, "agent")} with write access: ${createdMembers.join(", ")}. ` +
      `\`${commandLine("agent", "add", "NAME", "--access", "read-only")}\` gives one less, and starts its instructions.`,
  ];
}
