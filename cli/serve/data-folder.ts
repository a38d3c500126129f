import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const tokenPath = (folder: string) => join(folder, "admin-token");
const addressPath = (folder: string) => join(folder, "url");
const readLine = (path: string) => (existsSync(path) && readFileSync(path, "utf8").trim()) || undefined;

export const readAdminToken = (folder: string) =>
  process.env.SIGNALBOX_ADMIN_TOKEN?.trim() || readLine(tokenPath(folder));

export function makeAdminToken(folder: string): string {
  const token = randomBytes(32).toString("base64url");
  writeFileSync(tokenPath(folder), `${token}\n`, { mode: 0o600 });
  return token;
}

/** Where this folder is being served, if it is. */
export const readAddress = (folder: string) => readLine(addressPath(folder));

/** Lets the other commands find this server. Returns the way to take that back. */
export function announceAddress(folder: string, url: string): () => void {
  writeFileSync(addressPath(folder), `${url}\n`);
  return () => rmSync(addressPath(folder), { force: true });
}
