/** What an admin does with the connection. The credential goes in, and no operation gives it out. */
import { createPrivateKey } from "node:crypto";
import { eq, notInArray } from "drizzle-orm";
import type { GitHubCredential } from "../../../../../protocol/forges.ts";
import type { Input, Reply } from "../../../../../protocol/operations.ts";
import { refuse, refuseField } from "../../../../../protocol/refusal.ts";
import { iso, isoOrNull } from "../../../../../protocol/time.ts";
import { randomId } from "../../../../runtime/context.ts";
import type { BoardContext } from "../../../context.ts";
import { appendEvent } from "../../../events/events.ts";
import type { LedgerContext } from "../../../ledger/context.ts";
import { getPolicy, updatePolicy } from "../../../settings/settings.ts";
import { changesIn, updateChange } from "../../queries.ts";
import { changes } from "../../schema.ts";
import { callForVisit, findConnection, gitHub } from "./forge.ts";
import { type Connection, connections, pulls } from "./schema.ts";

function requireConnection(ctx: BoardContext): Connection {
  const connection = findConnection(ctx);
  if (!connection) throw refuse("not-found", "This board is not connected to GitHub.");
  return connection;
}

export function getGitHub(ctx: BoardContext): Reply<"getGitHub"> {
  const found = findConnection(ctx);
  if (!found) return { connection: null };
  const { repository, apiUrl, credential, findings, limitedUntil, heardAt } = found;
  return {
    connection: {
      ...{ repository, apiUrl, findings },
      appId: credential.type === "app" ? credential.appId : null,
      limitedUntil: limitedUntil > ctx.now ? iso(limitedUntil) : null,
      heardAt: isoOrNull(heardAt),
    },
  };
}

export function connectGitHub(ctx: LedgerContext, input: Input<"connectGitHub">): Reply<"connectGitHub"> {
  const credential = withUsableKey(input.credential);
  const { webhookSecret = randomId(ctx) + randomId(ctx), heardAt } = findConnection(ctx) ?? {};
  forget(ctx);
  ctx.db
    .insert(connections)
    .values({
      ...{ credential, webhookSecret, heardAt },
      repository: input.repository.replace(/\.git$/, ""),
      apiUrl: input.apiUrl.replace(/\/+$/, ""),
      origin: ctx.actor.origin ?? "",
    })
    .run();
  for (const change of changesIn(ctx, "open")) gitHub.publish(ctx, change);
  return getGitHub(ctx);
}

/** GitHub makes PKCS#1 keys, and WebCrypto reads only PKCS#8. */
function withUsableKey(credential: GitHubCredential): GitHubCredential {
  if (credential.type === "token") return credential;
  try {
    const key = createPrivateKey(credential.privateKey.trim());
    return { ...credential, privateKey: key.export({ type: "pkcs8", format: "pem" }).toString() };
  } catch {
    throw refuseField("credential.privateKey", "Paste the whole .pem file, from its BEGIN line to its END line");
  }
}

export function disconnectGitHub(ctx: LedgerContext, { slug }: Input<"disconnectGitHub">): null {
  requireConnection(ctx);
  forget(ctx);
  // Those of open changes stay, so that no remark is passed on again after the next connecting.
  const open = ctx.db.select({ id: changes.id }).from(changes).where(eq(changes.state, "open"));
  ctx.db.delete(pulls).where(notInArray(pulls.changeId, open)).run();
  if (getPolicy(ctx).preview === "deployments") updatePolicy(ctx, { slug, preview: null });
  return null;
}

function forget(ctx: LedgerContext): void {
  const [busy] = [...changesIn(ctx, "merging"), ...changesIn(ctx, "reverting")];
  if (busy)
    throw refuse("conflict", `The change of #${busy.ticketId} is ${busy.state}. Try again when that has ended.`);
  ctx.db.delete(connections).run();
  for (const change of changesIn(ctx, "open")) updateChange(ctx, change, { pull: null });
  appendEvent(ctx, "board.changed", null, { what: "forge" });
}

export function testGitHub(ctx: BoardContext): Reply<"testGitHub"> {
  requireConnection(ctx);
  // An App's token keeps the permissions that it was made with.
  ctx.db.update(connections).set({ findings: null, installation: null }).run();
  return getGitHub(ctx);
}

export function getGitHubWebhook(ctx: BoardContext, { slug }: Input<"getGitHubWebhook">): Reply<"getGitHubWebhook"> {
  return { url: `${ctx.actor.origin ?? ""}/api/v1/github/${slug}`, secret: requireConnection(ctx).webhookSecret };
}

export function hearFromGitHub(ctx: BoardContext, { number, commit }: Input<"hearFromGitHub">): null {
  ctx.db.update(connections).set({ heardAt: ctx.now }).run();
  for (const change of changesIn(ctx, "open")) {
    if (change.head === commit || (number && change.pull?.number === number)) callForVisit(ctx, change);
  }
  return null;
}
