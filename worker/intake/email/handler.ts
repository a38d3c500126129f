/**
 * Mail from Cloudflare's Email Routing. `setReject` bounces a message for good. An error that is thrown has the
 * sender's server try again, so every failure to store is left to do that.
 */
import { EmailMessage } from "cloudflare:email";
import type { Email } from "postal-mime";
import { adminSecret, type Bindings } from "../../../durable-objects/runtime/bindings.ts";
import { callerFor } from "../../../durable-objects/runtime/dispatch.ts";
import { signalbox } from "../../../protocol/actors.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Caller } from "../../../protocol/operations.ts";
import { Refusal } from "../../../protocol/refusal.ts";
import { acknowledgementOf, mayBeAnswered } from "./acknowledgement.ts";
import { receiveEmail, refuseOversized } from "./receive.ts";

export async function handleEmail(message: ForwardableEmailMessage, env: Bindings): Promise<void> {
  adminSecret(env);
  const call = callerFor(env, signalbox);
  try {
    if (message.rawSize > limits.messageBytes) await refuseOversized(call);
    const raw = new Uint8Array(await new Response(message.raw).arrayBuffer());
    const { receipt, mail, settings } = await receiveEmail(call, { raw, to: message.to, way: "cloudflare" });
    const isNewTicket = receipt.trusted && !receipt.isRepeat && !receipt.isReply;
    if (isNewTicket && settings?.acknowledge && mayBeAnswered(mail, message)) {
      await acknowledge(call, message, mail, receipt.id, settings.origin);
    }
  } catch (error) {
    if (!(error instanceof Refusal && error.is("too-large"))) throw error;
    message.setReject(error.message);
  }
}

async function acknowledge(call: Caller, message: ForwardableEmailMessage, mail: Email, id: number, origin: string) {
  const { state, board, ticketId, subject } = await call("getMessage", { id });
  if (state === "dead") return;
  const where = ticketId
    ? [`Your message is ticket #${ticketId} on ${board}.`, `${origin}/boards/${board}/tickets/${ticketId}`]
    : [`Your message is on its way to ${board}.`];
  const text = acknowledgementOf(mail, message, subject, [...where, "", "Reply to this message to add a comment."]);
  try {
    await message.reply(new EmailMessage(message.to, message.from, text));
  } catch (error) {
    const what = `Message ${id} was filed, but Cloudflare would not send its acknowledgement: ${(error as Error).message}`;
    await call("noteMessageError", { source: "email", what });
  }
}
