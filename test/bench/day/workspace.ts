/** Who is on the stage, and what they do whether or not there is work. */
import { randomUUID } from "node:crypto";
import { Cron } from "croner";
import { STATUS_POLL_MS } from "../../../dashboard/status/pace.ts";
import manifest from "../../../package.json" with { type: "json" };
import { MINUTE, SECOND } from "../../../protocol/time.ts";
import { POLL_WITH_DOORBELL_MS } from "../../../runner/lease/claims.ts";
import type { Part, Stage } from "./stage.ts";

export const CANARY_MS = 5 * MINUTE;
const HEARTBEAT_MS = 15 * MINUTE;
const RUNNER = "workshop";

export type Board = Awaited<ReturnType<typeof openBoard>>;

/** A board with the default policy and automations, and its runner connected. */
export async function openBoard(stage: Stage, name: string) {
  const { slug } = await stage.admin.createBoard({ name });
  const { token } = await stage.admin.createToken({ name: slug, role: "runner", board: slug });
  const sandbox = { on: true, detail: "" };
  const details = { version: manifest.version, platform: "linux-x64", claudeVersion: null, slots: 2, sandbox };
  await stage.apiFor("setting up", token).checkIn({ slug, name: RUNNER, repository: slug, details });
  return {
    slug,
    token,
    send: await stage.connect(slug, RUNNER, token),
    claim: (activity: string) =>
      stage
        .apiFor(activity, token)
        .claim({ slug, runner: RUNNER, kinds: ["agent", "check", "merge"] }, { idempotencyKey: randomUUID() }),
  };
}

/** Gives the secret of a new session, which costs a request what a browser's cookie does. */
export async function signIn({ admin, url }: Stage): Promise<string> {
  const code = new URL((await admin.createSignInLink({})).url).hash.slice(1);
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`${url}/api/v1/session`, { method: "POST", headers, body: JSON.stringify({ code }) });
  return response.headers.getSetCookie()[0].split(/[=;]/)[1];
}

/** Gives the board a canary and a heartbeat, and returns the heartbeat's address. */
export async function addMonitors({ admin }: Stage, { slug }: Board, url: string): Promise<string> {
  await admin.createMonitor({ slug, kind: "canary", name: "Site", url, intervalSeconds: CANARY_MS / SECOND });
  const periodSeconds = HEARTBEAT_MS / SECOND;
  return (await admin.createMonitor({ slug, kind: "heartbeat", name: "Job", periodSeconds })).pingUrl;
}

/** `phase`, from 0 to 1, keeps those with one period from coming together and sharing an object's waking. */
async function* repeat(everyMs: number, phase: number, act: () => Promise<unknown>, times = Infinity): Part {
  yield Math.round(everyMs * phase);
  for (let done = 0; done < times; done++) {
    await act();
    yield everyMs;
  }
}

export function sweeping(stage: Stage): Part {
  const [first, second] = new Cron(stage.cron, { timezone: "UTC" }).nextRuns(2);
  return repeat(Number(second) - Number(first), 0.1, stage.sweep);
}

export const polling = (board: Board) => repeat(POLL_WITH_DOORBELL_MS, 0.3, () => board.claim("runners' polls"));

export const pinging = (stage: Stage, pingUrl: string) =>
  repeat(HEARTBEAT_MS, 0.5, () => stage.request("heartbeats' pings", pingUrl));

/** Home, which is the dearest screen to leave open. */
export const watching = (stage: Stage, session: string, forMs: number) =>
  repeat(STATUS_POLL_MS, 0.7, () => stage.apiFor("Home, left open", session).getStatus({}), forMs / STATUS_POLL_MS);
