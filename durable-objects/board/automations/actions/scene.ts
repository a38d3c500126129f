/** What an action is given, and what it answers. */
import type { ActionOf } from "../../../../protocol/actions.ts";
import type { Actor } from "../../../../protocol/actors.ts";
import type { Step } from "../../../../protocol/automations.ts";
import type { Cause } from "../../../../protocol/jobs.ts";
import type { TicketRow } from "../../tickets/schema.ts";

/** What a firing keeps of the moment that it was set off. */
export interface Facts {
  eventText?: string;
  mentioned?: string;
  previousAssignee?: string | null;
  timeZone?: string;
  /** The job whose act set it off, or that it last waited for. Its moves count as that job's. */
  job?: Actor["job"];
}

export interface Scene {
  /** As it is when the action runs. */
  ticket: TicketRow | undefined;
  cause: Cause;
  facts: Facts;
  /** Names this step of this firing. */
  stepKey: string;
}

/** I/O for the board's object to do. */
export type Order =
  | {
      type: "request";
      method: string;
      url: string;
      headers: Record<string, string>;
      body?: string;
      timeoutSeconds: number;
    }
  | { type: "ticket"; slug: string; order: ActionOf<"createTicket">; sender: string; key: string };

export const ERRAND = "errand";

export interface Result extends Omit<Step, "type"> {
  waitKey?: string;
  order?: Order;
  /** No later step is carried out, whatever it needs. */
  endsChain?: boolean;
}

export const succeeded = (detail: string): Result => ({ state: "succeeded", detail });
export const failed = (detail: string): Result => ({ state: "failed", detail });
export const skipped = (detail: string): Result => ({ state: "skipped", detail });
export const waiting = (waitKey: string, detail: string): Result => ({ state: "waiting", detail, waitKey });

/** Whom a name or a placeholder in a member's field stands for. */
export function memberFor(
  written: string | undefined,
  ticket: Pick<TicketRow, "assignee"> | undefined,
  facts: Facts,
): string | null {
  if (written === "{assignee}") return ticket?.assignee ?? null;
  if (written === "{previousAssignee}") return facts.previousAssignee ?? null;
  return (written === "{mentioned}" ? facts.mentioned : written) ?? null;
}
