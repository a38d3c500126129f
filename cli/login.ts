import { spawn } from "node:child_process";
import { hostname } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import { styleText } from "node:util";
import type { Me } from "../protocol/access.ts";
import type { Client } from "../protocol/client.ts";
import { limits } from "../protocol/limits.ts";
import type { Reply } from "../protocol/operations.ts";
import { MINUTE, SECOND } from "../protocol/time.ts";
import { shorten } from "../protocol/words.ts";
import { isFinal } from "../runner/lease/connection.ts";
import { type Connection, connect, connectionFromEnvironment, nullIf, parseUrl } from "./connection.ts";
import { findAddress, findCredentials, type Place } from "./credentials.ts";
import { explain } from "./explain.ts";
import { CommandFailure } from "./failure.ts";
import { commandLine } from "./installation.ts";
import { say, show, showNext } from "./output.ts";
import { findLogin, forgetLogin, saveLogin } from "./saved-logins.ts";
import { withProgress } from "./steps.ts";
import { oneLine } from "./terminal.ts";

const addressOf = (typed: string | undefined, { data }: Place) =>
  findAddress(typed === undefined ? undefined : parseUrl(withScheme(typed.trim()), "The address"), data);

const withScheme = (typed: string) => (/^[\w-]+(\.[\w-]+)*\.[a-z]{2,}(\/|$)/i.test(typed) ? `https://${typed}` : typed);

export async function login(typed: string | undefined, flags: Place & { browser: boolean; device?: string }) {
  const address = addressOf(typed, flags);
  if (!address)
    throw new CommandFailure(`Name your Signalbox: \`${commandLine("login", "https://signalbox.example.com")}\`.`);
  const earlier = findLogin(address);
  const api = connect({ url: address.url, token: "" });
  const device = flags.device ?? shorten(`Terminal on ${hostname()}`, limits.nameChars);
  const started = await api.startLogin({ device });

  const { url, code, expiresAt } = started;
  const instructions = `Open this link in a browser that is signed in to Signalbox:\n  ${styleText("cyan", oneLine(url))}\nThere, type the code ${styleText("bold", oneLine(code))}`;
  showNext({ state: "pending", url, code, expiresAt }, instructions);
  if (flags.browser && process.stderr.isTTY) openInBrowser(url);

  const token = await withProgress("Waiting for your answer", () => untilApproved(api, started));
  const connection = { ...address, token };
  saveLogin(connection);
  const me = await connect(connection).getMe({});
  if (earlier) await endSession(earlier);
  showNext({ state: "approved", url: address.url, ...me }, `Logged in to ${address.url} as ${describeMe(me)}.`);
  if (connectionFromEnvironment().token)
    say("SIGNALBOX_TOKEN is set, and is used in place of this login until you unset it.");
}

/** A courtesy: the link is printed, and a machine reached over SSH has no browser. */
function openInBrowser(url: string): void {
  if (!/^https?:\/\//.test(url)) return;
  spawn(process.platform === "darwin" ? "open" : "xdg-open", [url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}

/** The control plane says when the login has expired. This machine's clock only bounds the wait through an outage. */
async function untilApproved(api: Client, { id, secret, intervalSeconds }: Reply<"startLogin">): Promise<string> {
  const deadline = performance.now() + limits.loginMinutes * MINUTE;
  for (;;) {
    await delay(intervalSeconds * SECOND);
    const answer = await api.collectLogin({ id, secret }).catch((error: unknown) => {
      if (isFinal(error) || performance.now() > deadline) throw error;
    });
    if (answer?.token) return answer.token;
    if (answer?.state === "denied") throw new CommandFailure("The login was denied in the browser.");
    if (answer?.state === "expired") {
      throw new CommandFailure(`Nobody answered within ${limits.loginMinutes} minutes. Run the command again.`);
    }
  }
}

const endSession = (login: Connection) => connect(login).signOut({}).catch(nullIf("unauthenticated"));

export async function logout(typed: string | undefined, flags: Place): Promise<void> {
  const address = addressOf(typed, flags);
  const saved = address && findLogin(address);
  if (!saved) return show({ url: null }, `You are not logged in${address ? ` to ${address.url}` : ""}.`);
  forgetLogin(saved);
  await endSession(saved).catch((error: unknown) => {
    throw new CommandFailure(
      `The login is gone from this machine, but was not revoked. Sign this device out in the dashboard.\n${explain(error)}`,
    );
  });
  show({ url: saved.url }, `Logged out of ${saved.url}.`);
}

export async function whoami(flags: Place & { token?: boolean }): Promise<void> {
  const { url, token } = findCredentials(flags);
  const me = await connect({ url, token }).getMe({});
  if (flags.token) show({ url, ...me, token }, token);
  else show({ url, ...me }, `${describeMe(me)} at ${url}`);
}

const describeMe = ({ name, role, boards }: Me) =>
  oneLine(`${name} (${role} on ${boards ? boards.join(", ") || "no board" : "every board"})`);
