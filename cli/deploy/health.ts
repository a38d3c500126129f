import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod";
import { describeOutage } from "../../runner/lease/connection.ts";
import { CommandFailure } from "../failure.ts";
import { oneLine } from "../terminal.ts";
import { CARRY_ON } from "./wrangler.ts";

const REQUEST_LIMIT_MS = 15_000;
const FIRST_PAUSE_MS = 250;
const LAST_PAUSE_MS = 5000;

const Health = z.object({ status: z.literal("ok"), version: z.string() });

export interface Expected {
  url: string;
  version: string;
  /** An admin secret that was uploaded with it. */
  secret?: string;
}

/** A new name needs its DNS record and its certificate, and a new version takes a moment to reach every data centre. */
export async function waitUntilHealthy(expected: Expected, seconds: number, say: (line: string) => void) {
  const deadline = Date.now() + seconds * 1000;
  let said: string | undefined;
  for (let tries = 0; ; tries++) {
    const why = await whyUnhealthy(expected).catch(describeOutage);
    if (why === null) return;
    if (Date.now() >= deadline) {
      throw new CommandFailure(
        `The Worker is uploaded, but ${expected.url} is not ready after ${seconds} seconds: ${why}. ` +
          `A new name can take several minutes; --wait allows for more. ${CARRY_ON}`,
      );
    }
    if (why !== said) say(`Not yet: ${why}. A new name can take a few minutes`);
    said = why;
    await delay(Math.min(LAST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** tries));
  }
}

async function whyUnhealthy({ url, version, secret }: Expected): Promise<string | null> {
  async function get(path: string, headers = {}) {
    const signal = AbortSignal.timeout(REQUEST_LIMIT_MS);
    const response = await fetch(new URL(path, url), { headers, signal, redirect: "manual" });
    const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
    const body: unknown = await (isJson ? response.json() : response.text());
    return { status: response.status, location: response.headers.get("Location"), body };
  }

  const { status, location, body } = await get("/healthz");
  if (location?.includes(".cloudflareaccess.com/")) {
    return "Cloudflare Access stands in front of /healthz. Limit its application to the path sign-in/access";
  }
  const live = Health.safeParse(body).data?.version;
  if (!live) return `/healthz answers ${status}, and not as Signalbox does`;
  if (live !== version) return `it still runs Signalbox ${oneLine(live)}`;

  // Made up, but in the shape of a token, so that refusing it takes a look into the migrated database.
  const token = secret ?? `sbt_health_${"0".repeat(64)}`;
  const boards = await get("/api/v1/boards", { Authorization: `Bearer ${token}` });
  if (boards.status === (secret ? 200 : 401)) return null;
  return boards.status === 401 ? "it does not know the new admin secret" : `the API answers ${boards.status}`;
}
