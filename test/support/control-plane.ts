import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { serveLocally } from "../../cli/serve/control-plane.ts";
import { createClient } from "../../protocol/client.ts";
import { routes } from "../../protocol/operations.ts";

export type ControlPlane = Awaited<ReturnType<typeof startControlPlane>>;

/** The built Worker (`npm run build`) under workerd, as `signalbox serve` runs it, on a free port with empty state. */
export async function startControlPlane(bundleFolder?: string) {
  const dataFolder = await mkdtemp(join(tmpdir(), "signalbox-data-"));
  let server = await serveLocally({ dataFolder, bundleFolder, port: 0 });
  const { url, adminToken } = server;

  return {
    url,
    adminToken,
    dataFolder,
    /** Acts as the admin. */
    api: createClient(routes, { url, token: adminToken }),
    apiFor: (token: string) => createClient(routes, { url, token }),
    /** Signs a device in by a sign-in link or an invitation, and acts as its person. */
    async follow(link: { url: string }) {
      const body = JSON.stringify({ code: new URL(link.url).hash.slice(1) });
      const { headers } = await fetch(new URL("/api/v1/session", url), { method: "POST", body });
      return createClient(routes, { url, token: /=([^;]+)/.exec(headers.get("Set-Cookie") ?? "")?.[1] });
    },
    /** An outage: the same address and state come back once `whileDown` has finished. */
    async restart(whileDown?: () => Promise<unknown>, publicUrl?: string) {
      await server.stop();
      await whileDown?.();
      server = await serveLocally({ dataFolder, adminToken, publicUrl, port: Number(new URL(url).port) });
    },
    async stop() {
      await server.stop();
      await rm(dataFolder, { recursive: true, force: true });
    },
  };
}
