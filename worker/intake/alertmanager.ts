/** Alertmanager's two protocols: the one that it is spoken to in, and the webhook that it speaks. */
import type { Context } from "hono";
import * as z from "zod";
import { hash } from "../../directory/secrets.ts";
import { callerFor } from "../../durable-objects/runtime/dispatch.ts";
import type { Actor } from "../../protocol/actors.ts";
import type { OwnReport } from "../../protocol/alerts.ts";
import type { Severity } from "../../protocol/boards.ts";
import { slug, time, webUrl } from "../../protocol/fields.ts";
import { limits } from "../../protocol/limits.ts";
import { operations } from "../../protocol/operations.ts";
import { Refusal, refuse, refuseFields } from "../../protocol/refusal.ts";
import { iso, MINUTE } from "../../protocol/time.ts";
import { validate } from "../../protocol/validate.ts";
import { plural, shorten } from "../../protocol/words.ts";
import type { App } from "../app.ts";
import { authenticate } from "../auth/authenticate.ts";
import { authorize } from "../auth/authorize.ts";
import { readJson } from "../input.ts";

/** Alertmanager's `resolve_timeout`: a sender that gives no end must keep repeating itself. */
const RESOLVE_TIMEOUT_MS = 5 * MINUTE;

const pairs = z
  .record(z.string(), z.string())
  .transform((all) => Object.fromEntries(Object.entries(all).filter(([, value]) => value.trim() !== "")));

/** Go writes a time that was never set as the year 1. */
const timeIfSet = time.nullish().transform((text) => (text && Date.parse(text) > 0 ? Date.parse(text) : undefined));

const ForeignAlert = z
  .object({
    labels: pairs.refine((labels) => Object.keys(labels).length > 0, "Give at least one label"),
    annotations: pairs.nullish(),
    status: z.string().optional(),
    startsAt: timeIfSet,
    endsAt: timeIfSet,
    generatorURL: z.string().nullish(),
  })
  .refine(({ startsAt = 0, endsAt = Infinity }) => startsAt <= endsAt, {
    path: ["endsAt"],
    error: "Is before startsAt",
    when: ({ issues }) => issues.length === 0,
  });
type ForeignAlert = z.infer<typeof ForeignAlert>;

function severityOf(label = ""): Severity {
  if (/^(crit|critical|page|error|fatal|emergency|high)$/i.test(label)) return "critical";
  return /^(info|informational|none|low|debug)$/i.test(label) ? "info" : "warning";
}

const clean = (text: string, maxChars: number) => shorten(text.toWellFormed().replaceAll("\0", "").trim(), maxChars);

/** The set of labels is the identity, whichever of the two ways it comes by. */
function translate({ labels, annotations, generatorURL }: ForeignAlert): OwnReport {
  const sorted = Object.entries(labels).sort(([one], [other]) => (one < other ? -1 : 1));
  const described = sorted.map(([name, value]) => `${name}=${JSON.stringify(value)}`).join(" ");
  const { summary, description, message } = annotations ?? {};
  const headline = summary ?? labels.alertname ?? described;
  const title = labels.instance && !headline.includes(labels.instance) ? `${headline} (${labels.instance})` : headline;
  return {
    source: "alertmanager",
    key: `${clean(labels.alertname ?? "alert", 100)}:${hash(JSON.stringify(sorted)).slice(0, 16)}`,
    title: clean(title.replace(/\s+/g, " "), limits.titleChars),
    body: clean([description ?? message, described].filter(Boolean).join("\n\n"), limits.alertBodyChars),
    severity: severityOf(labels.severity),
    board: slug.safeParse(labels.board).data,
    site: labels.site && clean(labels.site.toLowerCase(), 255),
    url: webUrl.safeParse(generatorURL).data,
  };
}

async function sender(c: Context<App>): Promise<Actor> {
  const actor = await authenticate(c);
  authorize(actor, operations.raiseAlert);
  return actor;
}

/** As in Alertmanager, the valid alerts of a batch are stored even when the answer is 400. */
async function take(
  c: Context<App>,
  actor: Actor,
  batch: unknown[],
  ending: (alert: ForeignAlert) => Partial<OwnReport>,
) {
  const parsed = batch.map((alert) => ForeignAlert.safeParse(alert));
  const reports = parsed.flatMap(({ data }) => (data ? { ...translate(data), ...ending(data) } : []));
  const { refused, retryAfterSeconds } = await callerFor(c.env, actor)("reportAlerts", { reports });

  const errors = parsed.flatMap(({ error }, index) =>
    (error?.issues ?? []).map(({ path, message }) => ({ field: [`[${index}]`, ...path].join("."), message })),
  );
  if (errors.length > 0 && refused === 0)
    throw new Refusal({ ...refuseFields(errors.slice(0, 50)).problem, status: 400 });
  return {
    refused,
    why: `This token has sent too many reports: ${plural(refused, "alert")} not taken.`,
    retryAfterSeconds,
  };
}

export async function receiveAlerts(c: Context<App>): Promise<Response> {
  const actor = await sender(c);
  const batch = await readJson(c);
  if (!Array.isArray(batch)) throw refuse("malformed-request", "The body must be a JSON array of alerts.");

  const ending = ({ endsAt }: ForeignAlert) => ({ endsAt: iso(endsAt ?? Date.now() + RESOLVE_TIMEOUT_MS) });
  const { refused, why, retryAfterSeconds } = await take(c, actor, batch, ending);
  if (refused > 0) throw refuse("rate-limited", why, { retryAfterSeconds });
  return c.body(null, 200);
}

export async function receiveWebhook(c: Context<App>): Promise<Response> {
  const actor = await sender(c);
  const { alerts } = validate(z.object({ alerts: z.array(z.unknown()) }), await readJson(c));

  const ending = ({ status }: ForeignAlert) => ({ resolved: status === "resolved" });
  const { refused, why, retryAfterSeconds } = await take(c, actor, alerts, ending);
  // Alertmanager tries again after a 5xx, but not after a 429.
  if (refused > 0) throw refuse("unavailable", why, { retryAfterSeconds });
  return c.body(null, 200);
}
