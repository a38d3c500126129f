import { styleText } from "node:util";
import { renderUnicodeCompact } from "uqr";
import { type Connection, isAccepted } from "../connection.ts";
import { commandLine } from "../installation.ts";
import { findLogin, saveLogin } from "../saved-logins.ts";
import { linkTerms, makeSignInLink } from "../sign-in.ts";
import { log } from "../steps.ts";
import type { DeploymentRecord } from "./record.ts";

const command = (...args: string[]) => `  ${styleText("cyan", commandLine(...args))}`;

async function firstAccepted(url: string, tokens: (string | undefined)[]): Promise<Connection | undefined> {
  for (const token of tokens) if (token && (await isAccepted({ url, token }))) return { url, token };
  return undefined;
}

/** Logs this machine in to a healthy deployment, if it has the means, and says what to do next. */
export async function handOver(
  url: string,
  record: DeploymentRecord,
): Promise<{ signInUrl: string | null; words?: string }> {
  const admin = await firstAccepted(url, [record.pendingSecret(), record.secret()]);
  if (admin) {
    record.confirmSecret(admin.token);
    log.info(`The admin secret is in ${record.secretPath}. Cloudflare cannot give it back, so keep a copy.`);
  }
  const login = (await firstAccepted(url, [findLogin({ url })?.token])) ?? admin;
  if (!login) {
    log.warn(
      `This machine does not have the admin secret, which was left as it is.\nTo log in from a browser that is signed in: ${commandLine("login", url)}\n` +
        "If nobody can sign in any more, deploy again with --new-admin-secret. No data or token is lost.",
    );
    return { signInUrl: null };
  }
  saveLogin(login);

  const next = `To attach a repository, run these in its folder:\n${command("init")}\n${command("runner")}\n`;
  // Others read a CI job's log, and the link would let the first of them in.
  if (process.env.CI) return { signInUrl: null, words: `For a sign-in link:\n${command("sign-in")}\n\n${next}` };
  const signInUrl = await makeSignInLink(login);
  const code = renderUnicodeCompact(signInUrl, { border: 2 });
  return {
    signInUrl,
    words: `${code}\n\nSign in (the link ${linkTerms}):\n  ${styleText("cyan", signInUrl)}\n\n${next}`,
  };
}
