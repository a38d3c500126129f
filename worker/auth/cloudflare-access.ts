/**
 * Cloudflare Access guards this one path, and its assertion is traded there for an ordinary session that ends when the
 * assertion does. So runners, pings, webhooks and sockets never meet Access, and the cookie's rules hold unchanged.
 */
import type { Context } from "hono";
import { html } from "hono/html";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { createRemoteJWKSet, errors, jwtVerify } from "jose";
import * as z from "zod";
import { deriveSecret, hash } from "../../directory/secrets.ts";
import { adminSecret, type Bindings } from "../../durable-objects/runtime/bindings.ts";
import { callerFor } from "../../durable-objects/runtime/dispatch.ts";
import { signalbox } from "../../protocol/actors.ts";
import { Refusal, refuse } from "../../protocol/refusal.ts";
import { iso, SECOND } from "../../protocol/time.ts";
import type { App } from "../app.ts";
import { startSession } from "./cookie.ts";

export const ACCESS_PATH = "/sign-in/access";
const CLOCK_SKEW_SECONDS = 5;

const Identity = z.object({ email: z.string().toLowerCase(), exp: z.number() });

/** Kept for the life of the isolate. A set fetches its keys again when they are old, or on meeting an unknown one. */
const keySets = new Map<string, ReturnType<typeof createRemoteJWKSet>>();

function accessSettings({ SIGNALBOX_ACCESS_TEAM: team, SIGNALBOX_ACCESS_AUD: audience }: Bindings) {
  return team && audience ? { issuer: `https://${team}.cloudflareaccess.com`, audience } : null;
}

export const getSignInMethods = (env: Bindings) => ({ accessUrl: accessSettings(env) && ACCESS_PATH });

export async function signInWithAccess(c: Context<App>): Promise<Response> {
  try {
    const assertion = c.req.header("Cf-Access-Jwt-Assertion");
    const { id } = await callerFor(c.env, signalbox)("signInByEmail", await verify(c.env, assertion));
    startSession(c, deriveSecret(adminSecret(c.env), "session", id));
    return c.redirect("/", 303);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return c.html(refusalPage(error.message), error.problem.status as ContentfulStatusCode);
  }
}

async function verify(env: Bindings, assertion: string | undefined) {
  const settings = accessSettings(env);
  if (!settings) throw refuse("not-found", "Cloudflare Access is not set up here. See `signalbox deploy --help`.");
  if (!assertion) {
    throw refuse(
      "unauthenticated",
      `This request did not pass through Access. Its application must cover ${ACCESS_PATH}.`,
    );
  }

  const keys = keySets.get(settings.issuer) ?? createRemoteJWKSet(new URL("/cdn-cgi/access/certs", settings.issuer));
  keySets.set(settings.issuer, keys);
  const rules = { ...settings, algorithms: ["RS256"], requiredClaims: ["exp"], clockTolerance: CLOCK_SKEW_SECONDS };
  const { payload } = await jwtVerify(assertion, keys, rules).catch((error: unknown) => {
    throw explain(error, settings.issuer);
  });

  const identity = Identity.safeParse(payload).data;
  if (!identity) throw refuse("forbidden", "Access named no email address. A script uses a Signalbox token instead.");
  // The signature is left out, since one signature can be spelt in several ways.
  const proof = hash(assertion.slice(0, assertion.lastIndexOf(".")));
  return { email: identity.email, proof, expiresAt: iso(identity.exp * SECOND) };
}

function explain(error: unknown, issuer: string): Refusal {
  const isAboutKeys =
    !(error instanceof errors.JOSEError) ||
    [errors.JOSEError.code, errors.JWKSTimeout.code, errors.JWKSInvalid.code].includes(error.code);
  if (isAboutKeys) {
    return refuse("unavailable", `The keys of ${issuer} could not be read. Try again, or check the team's name.`);
  }
  return refuse(
    "unauthenticated",
    `The assertion from Access is not valid (${error.message}). Try again, or check the team and the AUD tag.`,
  );
}

/** A person gets here by following a link, so the answer is a page. */
const refusalPage = (why: string) => html`<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Not signed in · Signalbox</title>
<main style="background: Canvas; max-width: 32rem; margin: 15vh auto; padding: 1rem; font: 1rem/1.5 system-ui; overflow-wrap: anywhere">
  <h1>You are not signed in</h1>
  <p>${why}</p>
  <p><a href="/sign-in">Back to sign-in</a></p>
</main>
</html>`;
