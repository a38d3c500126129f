import { renderUnicodeCompact } from "uqr";
import { limits } from "../protocol/limits.ts";
import { type Connection, connect, findAdminConnection } from "./connection.ts";
import { findCredentials } from "./credentials.ts";
import { show } from "./output.ts";

export const linkTerms = `works once, within ${limits.signInLinkMinutes} minutes`;

export async function makeSignInLink(connection: Connection, person?: string): Promise<string> {
  const { url } = await connect(connection).createSignInLink({ person });
  return new URL(url, connection.url).href;
}

export async function signIn(flags: { data?: string; person?: string }): Promise<void> {
  // Ahead of a login, since this is the way back in when that has expired.
  const { url, token } = findAdminConnection(flags.data);
  const link = await makeSignInLink(url && token ? { url, token } : findCredentials(flags), flags.person);
  // Only the link goes to stdout, so that `open "$(signalbox sign-in)"` works.
  console.error(`${renderUnicodeCompact(link, { border: 2 })}\n\nThis link ${linkTerms}:`);
  show({ url: link }, link);
}
