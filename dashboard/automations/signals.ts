import type { Automation, Firing, Step } from "../../protocol/automations.ts";
import type { Board } from "../../protocol/boards.ts";
import { isAgent } from "../board/context.ts";
import type { Signal } from "../ui/Lamp.tsx";

const signals: Record<Firing["state"] | Step["state"], Signal> = {
  waiting: { aspect: "moving", word: "Under way" },
  held: { aspect: "caution", word: "Held by a brake" },
  succeeded: { aspect: "clear", word: "Succeeded" },
  failed: { aspect: "stop", word: "Failed" },
  cancelled: { aspect: "dark", word: "Cancelled" },
  skipped: { aspect: "dark", word: "Skipped" },
};

export const signalOf = ({ state }: Firing | Step): Signal => signals[state] ?? { aspect: "dark", word: state };

/** Time alone makes it run an agent, or file a ticket that will. */
export function spendsOnTimer({ trigger, actions }: Automation, board: Board): boolean {
  if (trigger.type !== "interval" && trigger.type !== "agentInactivity") return false;
  return actions.some(
    (action) =>
      action.type === "runAgent" || (action.type === "createTicket" && isAgent(board, action.assignedTo ?? null)),
  );
}
