import { type Context, Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { Bindings } from "../durable-objects/runtime/bindings.ts";
import { adminSecret } from "../durable-objects/runtime/bindings.ts";
import { version } from "../package.json";
import { KITTYCLAW_PATH } from "../protocol/kittyclaw-routes.ts";
import { Refusal, refuse } from "../protocol/refusal.ts";
import type { App } from "./app.ts";
import { ACCESS_PATH, signInWithAccess } from "./auth/cloudflare-access.ts";
import { openApiDocument } from "./docs/openapi.ts";
import { referencePage } from "./docs/page.ts";
import { limitBody } from "./input.ts";
import { receiveAlerts, receiveWebhook } from "./intake/alertmanager.ts";
import { handleEmail } from "./intake/email/handler.ts";
import { receiveFromGitHub } from "./intake/github.ts";
import { receivePing } from "./intake/healthchecks.ts";
import { kittyclaw } from "./intake/kittyclaw/routes.ts";
import { slack } from "./intake/slack/routes.ts";
import { receiveHook } from "./intake/webhook.ts";
import { serveMcp } from "./mcp.ts";
import { api } from "./routes.ts";
import { openSocket } from "./socket.ts";
import { sweep } from "./sweep.ts";

export { Alerts } from "../durable-objects/alerts/object.ts";
export { Board } from "../durable-objects/board/object.ts";
export { Monitors } from "../durable-objects/monitors/object.ts";
export { Workspace } from "../durable-objects/workspace/object.ts";

const app = new Hono<App>();

// Ahead of the middleware, since the headers of an upgrade's response cannot be changed.
app.get("/api/v1/boards/:slug/socket", openSocket);

app.use(
  secureHeaders({
    xFrameOptions: "DENY",
    // No current browser reads these, and each header costs time.
    ...{ xDownloadOptions: false, xPermittedCrossDomainPolicies: false, xXssProtection: false },
    contentSecurityPolicy: { defaultSrc: ["'none'"], styleSrc: ["'unsafe-inline'"], frameAncestors: ["'none'"] },
  }),
  (c, next) => {
    c.header("Cache-Control", "no-store");
    adminSecret(c.env);
    return next();
  },
);

// Ahead of the limit: a long ping is cut, an operation's route has its own, and KittyClaw's refuse in their own format.
app.all("/ping/*", receivePing);
app.route("/api/v1", api);
app.route(KITTYCLAW_PATH, kittyclaw);

app.use(limitBody());
app.get("/healthz", (c) => c.json({ status: "ok", version }));
app.get(ACCESS_PATH, signInWithAccess);
app.get("/api/docs", (c) => c.html(referencePage()));
app.get("/api/v1/openapi.json", (c) => c.json(openApiDocument()));
app.all("/mcp", serveMcp);
app.post("/api/v2/alerts", receiveAlerts);
app.post("/api/v1/alertmanager", receiveWebhook);
app.post("/api/v1/hooks/:slug/:id", receiveHook);
app.post("/api/v1/github/:slug", receiveFromGitHub);
app.route("/", slack);

app.notFound((c) => answerProblem(c, refuse("not-found", "There is no such route. See /api/docs.")));
app.onError((error, c) => answerProblem(c, error instanceof Refusal ? error : describeFailure(error)));

function describeFailure(error: unknown): Refusal {
  console.error(error);
  // The platform marks the errors of an object that is restarting or has too much to do.
  const isPassing = error instanceof Error && ("retryable" in error || "overloaded" in error);
  if (isPassing) return refuse("unavailable", "Try again shortly, with the same Idempotency-Key.");
  return refuse("internal", "This is a fault in Signalbox. The Worker's log has the cause.");
}

function answerProblem(c: Context, { problem }: Refusal): Response {
  if (problem.status === 401) c.header("WWW-Authenticate", "Bearer");
  if (problem.retryAfterSeconds) c.header("Retry-After", String(problem.retryAfterSeconds));
  c.header("Content-Type", "application/problem+json");
  return c.body(JSON.stringify(problem), problem.status as ContentfulStatusCode);
}

export default {
  fetch: app.fetch,
  email: handleEmail,
  scheduled: (_, env) => sweep(env),
} satisfies ExportedHandler<Bindings>;
