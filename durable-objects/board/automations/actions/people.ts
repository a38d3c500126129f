/** The actions that turn to a person. */
import type { ActionOf } from "../../../../protocol/actions.ts";
import { limits } from "../../../../protocol/limits.ts";
import { HOUR } from "../../../../protocol/time.ts";
import { send } from "../../alerting/forward.ts";
import { triageOn } from "../../alerting/triage.ts";
import { ask } from "../../approvals/approvals.ts";
import type { LedgerContext } from "../../ledger/context.ts";
import { awaitDocumentApproval } from "./documents.ts";
import { fillLine, fillText, fillTitle, valuesIn } from "./placeholders.ts";
import { type Result, type Scene, succeeded, waiting } from "./scene.ts";

/** The ticket's own words are part of the question, since they are what the later steps will act on. */
export function askApproval(ctx: LedgerContext, action: ActionOf<"askApproval">, scene: Scene): Result {
  const { ticket, stepKey } = scene;
  const values = valuesIn(ctx, scene);
  const title = fillTitle(action.title, values, scene);
  if (action.document) return awaitDocumentApproval(ctx, { ...action, name: action.document, title }, scene);

  const key = `${ticket?.id ?? "none"}:${stepKey}`;
  const parts = [
    fillText(action.content, values, limits.descriptionChars),
    ticket && `#${ticket.id}: ${ticket.title}`,
    ticket?.description,
  ];
  const { id } = ask(ctx, {
    subject: { kind: "step", key },
    ticketId: ticket?.id ?? null,
    title,
    content: parts.filter(Boolean).join("\n\n"),
    patienceMs: action.expiresHours * HOUR,
  });
  return { ...waiting(`approval:${key}`, "Waiting for a person's answer"), approvalId: id };
}

export function raiseAlert(ctx: LedgerContext, action: ActionOf<"raiseAlert">, scene: Scene): Result {
  const { severity, key, resolved } = action;
  const values = valuesIn(ctx, scene);
  const ticketId = scene.ticket?.id ?? null;
  const title = fillTitle(action.title, values, scene);
  send(ctx, ticketId, {
    ...{ source: "automation", severity, resolved, title },
    key: key && (fillLine(key, values, limits.alertKeyChars) || key),
    body: fillText(action.body, values, limits.alertBodyChars),
    skipTriage: triageOn(ctx, ticketId) !== undefined,
  });
  return succeeded(`${resolved ? "Ended" : "Raised"} the alert "${title}"`);
}
