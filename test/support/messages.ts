/** Hands messages to the workspace as a translator would. */
import { env } from "cloudflare:workers";
import { callerFor } from "../../durable-objects/runtime/dispatch.ts";
import { signalbox } from "../../protocol/actors.ts";
import { admin, eventually, newBoard } from "./workerd.ts";

export const from = (address, verified = true) => ({
  address,
  name: null,
  verified,
  whyUnverified: verified ? null : "It has no DKIM signature",
});

export const receive = (fields) =>
  callerFor(env, signalbox)("receiveMessage", {
    ...{ source: "email", deliveryId: crypto.randomUUID(), threadKeys: [], recipients: [], attachments: [] },
    ...{ subject: "The export is slow", text: "It takes a minute.", isAutomatic: false, board: null, replyTo: null },
    sender: from("stranger@example.net"),
    ...fields,
  });

/** A message once it is no longer on its way to its board. */
export const settled = ({ id }) =>
  eventually(async () => {
    const message = await admin.getMessage({ id });
    if (message.state === "filing") throw new Error(`Message ${id} is still on its way`);
    return message;
  });

/** A board with an address and a listed sender of its own. `mail` is from that sender unless it says otherwise. */
export async function boardWithMail(rules = {}, policy = {}) {
  const board = await newBoard(policy);
  const [address, member] = [`${board.slug}@in.example.com`, `lead@${board.slug}.example.com`];
  await board.updateMessageRules({ senders: [member], recipients: [address], ...rules });
  const mail = async (fields = {}) =>
    settled(await receive({ sender: from(member), recipients: [address], ...fields }));
  return { ...board, address, member, mail };
}
