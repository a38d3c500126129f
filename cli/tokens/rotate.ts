/**
 * Make, save, revoke. At every moment the saved token works, and a runner reads it before each request. The old
 * token's id is saved with the new token, so a rotation that was cut short is finished by the next.
 */
import type { Client } from "../../protocol/client.ts";
import { readEveryPage } from "../../protocol/paging.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { findRepository } from "../../runner/git/repository.ts";
import {
  type Attachment,
  isSameControlPlane,
  listAttachments,
  readAttachment,
  saveAttachment,
  tokenNameFor,
} from "../attachment.ts";
import { connectionFromEnvironment, isAccepted } from "../connection.ts";
import { findCredentials } from "../credentials.ts";
import { explain } from "../explain.ts";
import { CommandFailure } from "../failure.ts";
import { commandLine } from "../installation.ts";
import { say, show } from "../output.ts";
import { printable } from "../terminal.ts";
import { connectAsAdmin, idOf } from "./admin.ts";

interface RotateFlags {
  repo?: string[];
  all?: boolean;
  data?: string;
}

export async function rotate({ repo = ["."], all, data }: RotateFlags): Promise<void> {
  const attachments = all ? listAttachments() : await Promise.all(repo.map(attachmentIn));
  if (attachments.length === 0) throw nothingSaved("on this machine");

  const items = [];
  for (const attachment of new Map(attachments.map((each) => [each.token, each])).values()) {
    const { repository, board } = attachment;
    try {
      const { id, revokedId } = await replaceToken(attachment, await adminFor(attachment, data));
      say(`${board}: the runner for ${repository} has the token ${id}, and ${revokedId} is revoked.`);
      items.push({ repository, board, id, revokedId });
    } catch (error) {
      if (attachments.length === 1) throw error;
      console.error(printable(`error: ${board}: ${explain(error)}`));
      items.push({ repository, board, error: explain(error) });
      process.exitCode = 1;
    }
  }
  if (items.some((item) => "id" in item)) {
    say("Runners on this machine go on with no restart. A copy elsewhere, as in SIGNALBOX_TOKEN, no longer works.");
  }
  show({ items });
}

async function attachmentIn(folder: string): Promise<Attachment> {
  const { root } = await findRepository(folder, process.env);
  const attachment = readAttachment(root);
  if (!attachment) throw nothingSaved(`for ${root}`);
  return attachment;
}

function nothingSaved(where: string): CommandFailure {
  const init = `\`${commandLine("init")}\``;
  const remedy = connectionFromEnvironment().token
    ? "A runner that was started with SIGNALBOX_TOKEN keeps that value for as long as it runs: use `token create`, " +
      `restart it with the new value, then use \`token revoke\`. Or run ${init}, and start it without the variable.`
    : `Run ${init} first.`;
  return new CommandFailure(`No runner's token is saved ${where}, so there is none to rotate. ${remedy}`);
}

function adminFor(attachment: Attachment, data = attachment.dataFolder): Promise<Client> {
  const found = findCredentials({ board: attachment.board, data });
  if (isSameControlPlane(found, attachment)) return connectAsAdmin(found);
  throw new CommandFailure(
    `${attachment.repository} is attached to ${attachment.url}, and the credential at hand is for ${found.url}. ` +
      "Set SIGNALBOX_URL and SIGNALBOX_TOKEN for the first.",
  );
}

async function replaceToken(attachment: Attachment, api: Client) {
  const revokedId = attachment.replacedTokenId ?? idOf(attachment.token);
  const token = attachment.replacedTokenId ? attachment.token : await makeSuccessor(attachment, api);
  // Two checkouts may have been given one token.
  const holders = listAttachments().filter((each) => each.token === token || idOf(each.token) === revokedId);

  for (const holder of holders) saveAttachment({ ...holder, token, replacedTokenId: revokedId });
  await api.revokeToken({ id: revokedId }).catch(unfinished(revokedId));
  for (const holder of holders) saveAttachment({ ...holder, token, replacedTokenId: undefined });
  return { id: idOf(token), revokedId };
}

async function makeSuccessor(attachment: Attachment, api: Client): Promise<string> {
  const oldId = idOf(attachment.token);
  const old = (await readEveryPage(api.listTokens)).find(({ id }) => id === oldId);
  const request = {
    name: old?.name ?? tokenNameFor(attachment.repository),
    role: "runner",
    board: attachment.board,
  } as const;
  // The key brings back a token whose reply was lost, which someone may have revoked since.
  const made = await api.createToken(request, { idempotencyKey: `rotate-${oldId}-${old ? "live" : "revoked"}` });
  return (await isAccepted({ ...attachment, token: made.token })) ? made.token : (await api.createToken(request)).token;
}

const unfinished = (id: string) => (error: unknown) => {
  if (error instanceof Refusal && error.is("not-found")) return;
  throw new CommandFailure(
    `${explain(error)}\nThe new token is saved and in use, but the old one, ${id}, may still work. Run this again to finish.`,
  );
};
