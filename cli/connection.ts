import { resolve } from "node:path";
import { type CallOptions, type Client, type ClientOptions, createClient } from "../protocol/client.ts";
import { routes } from "../protocol/operations.ts";
import { Refusal } from "../protocol/refusal.ts";
import { CommandFailure } from "./failure.ts";
import { defaultDataFolder } from "./installation.ts";
import { readAddress, readAdminToken } from "./serve/data-folder.ts";

/** A control plane, and a credential for it. */
export interface Connection {
  url: string;
  token: string;
  /** Set when it is a `serve` on this machine, whose port may change. */
  dataFolder?: string;
  /** Set when a person who is not logged in makes do with a runner's token. */
  isBorrowed?: boolean;
}

const CALL_TIMEOUT_MS = 30_000;
const LOGIN_PREFIX = "sbs_";

/** The origin of an address, so that a link pasted from the dashboard will do. */
export function parseUrl(typed: string, source: string): string {
  const url = URL.parse(typed.trim());
  if (url?.protocol === "https:" || url?.protocol === "http:") return url.origin;
  throw new CommandFailure(`${source} must be an address such as https://signalbox.example.com, not "${typed}".`);
}

export function parseToken(typed: string, source: string): string {
  if (/^[ -~]+$/.test(typed.trim())) return typed.trim();
  throw new CommandFailure(`${source} must be one line of ASCII. Copy the token again.`);
}

export function connectionFromEnvironment(): Partial<Connection> {
  const { SIGNALBOX_URL: url, SIGNALBOX_TOKEN: token } = process.env;
  return {
    url: url ? parseUrl(url, "SIGNALBOX_URL") : undefined,
    token: token ? parseToken(token, "SIGNALBOX_TOKEN") : undefined,
  };
}

/** As much of an admin's connection as is known: from the environment, and else from a running `serve`. */
export function findAdminConnection(data?: string): Partial<Connection> {
  const given = connectionFromEnvironment();
  const dataFolder = resolve(data ?? defaultDataFolder());
  const url = readAddress(dataFolder);
  if (data && !url)
    throw new CommandFailure(
      `Nothing serves ${dataFolder}. Start \`signalbox serve\` on it, or name another data folder with --data.`,
    );
  // The local admin secret goes to no other address than its own.
  if (!url || (given.url && given.url !== url && !data)) return given;
  return { url, token: given.token ?? readAdminToken(dataFolder), dataFolder };
}

/** A client for a command that a person waits on: each call has a deadline, and each failure a remedy. */
export function connect(connection: Connection, fetch?: ClientOptions["fetch"]): Client {
  const { url, token } = connection;
  const calls = Object.entries(createClient(routes, { url, token, fetch })).map(([name, call]) => [
    name,
    (input: never, options?: CallOptions) =>
      call(input, { signal: AbortSignal.timeout(CALL_TIMEOUT_MS), ...options }).catch((error: Error) => {
        if (error instanceof Refusal) throw withRemedy(error, connection);
        const cause = error.cause instanceof Error ? error.cause.message : error.message;
        throw new CommandFailure(
          `Signalbox does not answer at ${url} (${cause}). Start it with \`signalbox serve\`, or correct SIGNALBOX_URL.`,
        );
      }),
  ]);
  return Object.fromEntries(calls);
}

function withRemedy(refusal: Refusal, { url, token, isBorrowed }: Connection): Refusal {
  const saying = (cause: string) =>
    new Refusal({ ...refusal.problem, detail: `${cause} Run \`signalbox login ${url}\`.` });
  if (refusal.is("unauthenticated") && token.startsWith(LOGIN_PREFIX))
    return saying("This login has expired or was signed out.");
  if (refusal.is("forbidden") && isBorrowed)
    return saying(`${refusal.message} The token that \`init\` saved is only a runner's.`);
  return refusal;
}

/** For `.catch`: null in place of one kind of refusal. */
export const nullIf = (problem: Parameters<Refusal["is"]>[0]) => (error: unknown) => {
  if (error instanceof Refusal && error.is(problem)) return null;
  throw error;
};

export const isAccepted = async (connection: Connection) =>
  (await connect(connection).getMe({}).catch(nullIf("unauthenticated"))) !== null;
