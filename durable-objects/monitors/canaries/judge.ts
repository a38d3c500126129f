/** What one answer says of a site. Success is asserted by the canary's checks, never guessed from the page's words. */
import { isDeepStrictEqual } from "node:util";
import { limits } from "../../../protocol/limits.ts";
import type { CanaryFields } from "../../../protocol/monitors.ts";
import { shorten } from "../../../protocol/words.ts";

export interface Answer {
  status: number;
  headers: Headers;
  text: string;
  isCut: boolean;
  durationMs: number;
}

export interface Finding {
  result: "up" | "down" | "unknown";
  detail: string | null;
  siteIsDown?: boolean;
  lacksAllMarkers?: boolean;
}

/** How Cloudflare, Vercel and AWS mark a page that they served in the site's place. */
const challengeHeaders = ["cf-mitigated", "x-vercel-mitigated", "x-amzn-waf-action"];

const isExpected = ({ expectedStatuses }: CanaryFields, status: number) =>
  expectedStatuses.length > 0 ? expectedStatuses.includes(status) : status >= 200 && status < 300;

export function judgeAnswer(canary: CanaryFields, answer: Answer): Finding {
  const { status, headers, text, isCut, durationMs } = answer;
  const unknown = (detail: string): Finding => ({ result: "unknown", detail });

  if (challengeHeaders.some((name) => /challenge|captcha/.test(headers.get(name) ?? ""))) {
    return unknown("A bot challenge answered in the site's place. Let the User-Agent Signalbox-Canary through.");
  }
  if (!isExpected(canary, status)) {
    if (/^error code: 1042\b/.test(text)) {
      return unknown("Cloudflare's error 1042: one Worker may not fetch this other one. Give it a custom domain.");
    }
    const siteIsDown = status >= 502 || new URL(canary.url).pathname === "/";
    return { result: "down", detail: `It answered ${status}.`, siteIsDown };
  }

  const missing = missingMarkers(canary, text);
  const lacksAllMarkers = missing.length > 0 && missing.length === canary.markers.length;
  const inBody = [...missing, ...failedJsonChecks(canary, text)];
  const faults = [...failedHeaderChecks(canary, headers), ...(isCut ? [] : inBody)];
  if (canary.maxLatencyMs !== null && durationMs > canary.maxLatencyMs) {
    faults.push(`It took ${durationMs} ms, more than ${canary.maxLatencyMs}.`);
  }
  if (faults.length > 0) return { result: "down", detail: shorten(faults.join(" "), 1000), lacksAllMarkers };
  if (inBody.length > 0) return unknown(`Only the first ${limits.probeBodyBytes} bytes are read. ${inBody[0]}`);
  return { result: "up", detail: null };
}

const shown = (value: unknown) => shorten(JSON.stringify(value), 80);

const missingMarkers = ({ markers }: CanaryFields, text: string) =>
  markers.filter((marker) => !text.includes(marker)).map((marker) => `The body lacks ${shown(marker)}.`);

function* failedHeaderChecks({ headerChecks }: CanaryFields, headers: Headers) {
  for (const { name, contains = "" } of headerChecks) {
    const value = headers.get(name);
    if (value === null) yield `The header ${name} is missing.`;
    else if (!value.toLowerCase().includes(contains.toLowerCase()))
      yield `The header ${name} lacks ${shown(contains)}.`;
  }
}

function failedJsonChecks({ jsonChecks }: CanaryFields, text: string): string[] {
  if (jsonChecks.length === 0) return [];
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch {
    return ["The body is not JSON."];
  }
  return jsonChecks.flatMap(({ path, equals }) => {
    const value = valueAt(document, path);
    if (value === undefined) return `${path} is missing.`;
    return equals === undefined || isDeepStrictEqual(value, equals)
      ? []
      : `${path} is ${shown(value)}, not ${shown(equals)}.`;
  });
}

function valueAt(document: unknown, path: string): unknown {
  const steps = path.replace(/^\$(?=$|[.[])/, "").match(/[^.[\]]+/g) ?? [];
  return steps.reduce((value: unknown, step) => {
    return typeof value === "object" && value !== null && Object.hasOwn(value, step)
      ? Reflect.get(value, step)
      : undefined;
  }, document);
}
