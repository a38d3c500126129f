import { rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { serveLocally } from "../../cli/serve/control-plane.ts";
import { writeManifest } from "../../scripts/manifest.ts";
import { makeTempDir, writeFiles } from "../support/repository.ts";
import { eventually } from "./command.ts";

/** Another Worker than ours, to show that everything comes from its wrangler.toml. */
const project = {
  "wrangler.toml": `name = "other"
main = "main.js"
compatibility_date = "2026-12-01"
vars = { GREETING = "hello" }
assets = { directory = "public", run_worker_first = ["/state"] }
d1_databases = [{ binding = "NOTES", database_name = "notes" }]
durable_objects = { bindings = [{ name = "CLOCK", class_name = "Clock" }] }
migrations = [{ tag = "v1", new_sqlite_classes = ["Clock"] }]
triggers = { crons = ["* * * * * *"] }`,
  "public/state": "the asset",
  "migrations/0000_notes.sql": "CREATE TABLE notes (body TEXT);\nINSERT INTO notes VALUES ('one; first');",
  "bundle/main.js": `import { DurableObject } from "cloudflare:workers";
export class Clock extends DurableObject {
  ticks = 0;
  tick(by) { return this.ticks += by; }
}
export default {
  scheduled: (_, env) => env.CLOCK.getByName("").tick(1),
  fetch: async (_, env) => Response.json({
    greeting: env.GREETING,
    ticks: await env.CLOCK.getByName("").tick(0),
    notes: (await env.NOTES.prepare("SELECT body FROM notes").raw()).flat(),
  }),
};`,
};

test("the local control plane follows wrangler.toml, fires its crons, and applies each migration once", async () => {
  const folder = await makeTempDir();
  onTestFinished(() => rm(folder, { recursive: true }));
  const bundleFolder = join(folder, "bundle");
  async function start(files: Record<string, string>) {
    await writeFiles(folder, files);
    writeManifest(join(folder, "wrangler.toml"), bundleFolder);
    const server = await serveLocally({ bundleFolder, dataFolder: join(folder, "data"), port: 0 });
    onTestFinished(server.stop);
    return { ...server, state: async () => (await fetch(`${server.url}/state`)).json() };
  }

  const first = await start(project);
  expect(await first.state()).toMatchObject({ greeting: "hello", notes: ["one; first"] });
  await eventually(async () => expect((await first.state()).ticks).toBeGreaterThan(1));
  await first.stop();

  const second = await start({ "migrations/0001_more.sql": "INSERT INTO notes VALUES ('two');" });
  expect((await second.state()).notes).toEqual(["one; first", "two"]);
  await second.stop();

  await rm(join(folder, "migrations/0001_more.sql"));
  await expect(start({})).rejects.toThrow("A newer Signalbox has used this data folder (migration 0001_more.sql)");
});
