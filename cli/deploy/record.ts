/**
 * What this machine keeps of a deployment. Cloudflare never gives a secret back, so a new one is on disk before it is
 * uploaded, and takes the old one's place only once the Worker has accepted it. An interruption loses neither.
 */
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { deploymentsFolder } from "../installation.ts";
import { writePrivately, writePrivateText } from "../private-file.ts";

export const ADMIN_SECRET = "SIGNALBOX_ADMIN_TOKEN";

export type DeploymentRecord = ReturnType<typeof openRecord>;

export function openRecord(accountId: string, name: string) {
  const folder = join(deploymentsFolder(), accountId, name);
  const secretPath = join(folder, "admin-token");
  const pendingPath = join(folder, "pending-secrets.json");
  const urlPath = join(folder, "url");
  const read = (path: string) => (existsSync(path) && readFileSync(path, "utf8").trim()) || undefined;

  const pendingSecret = (): string | undefined => JSON.parse(read(pendingPath) ?? "{}")[ADMIN_SECRET];

  return {
    secretPath,
    /** In the form that wrangler's `--secrets-file` takes. */
    pendingPath,
    exists: () => existsSync(folder),
    url: () => read(urlPath),
    saveUrl: (url: string) => writePrivateText(urlPath, url),
    secret: () => read(secretPath),
    pendingSecret,

    /** A pending secret may already be the Worker's, so it is used again rather than replaced. */
    proposeSecret(given?: string): string {
      const secret = given ?? pendingSecret() ?? randomBytes(32).toString("base64url");
      writePrivately(pendingPath, { [ADMIN_SECRET]: secret });
      return secret;
    },

    confirmSecret(secret: string): void {
      writePrivateText(secretPath, secret);
      if (secret === pendingSecret()) rmSync(pendingPath, { force: true });
    },
  };
}
