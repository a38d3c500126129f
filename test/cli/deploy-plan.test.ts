import { expect, onTestFinished, test, vi } from "vitest";
import { chosenSecret } from "../../cli/deploy/choices.ts";
import { waitUntilHealthy } from "../../cli/deploy/health.ts";
import { planDeployment } from "../../cli/deploy/plan.ts";

const intent = { name: "signalbox", version: "1.10.0", migrations: ["0000.sql", "0001.sql"], newAdminSecret: false };
const bound = (...names) => names.map((name) => ({ name, type: "any" }));
const running = (text) => ({ name: "SIGNALBOX_VERSION", type: "plain_text", text });
const ours = bound("BOARD", "MONITORS", "DB");
const database = (migrations, tables = []) => ({ uuid: "id", name: "signalbox", migrations, tables });
const migrated = database(intent.migrations);

test.for([
  ["an empty account", null, null, { createsDatabase: true, migrations: intent.migrations, adminSecret: "create" }],
  ["a bare database", null, database([], ["_cf_KV", "d1_migrations"]), { createsDatabase: false }],
  ["half the migrations", null, database(["0000.sql"], ["boards"]), { migrations: ["0001.sql"] }],
  ["a Worker that wrangler alone deployed", ours, database([]), { previousVersion: null, adminSecret: "create" }],
  [
    "an older release",
    [...ours, ...bound("SIGNALBOX_ADMIN_TOKEN"), running("1.9.0")],
    migrated,
    { previousVersion: "1.9.0", migrations: [], adminSecret: "keep" },
  ],
])("a deploy carries on from %s", ([, bindings, database, plan]) => {
  expect(planDeployment({ bindings, database }, intent)).toMatchObject(plan);
});

test.for([
  ["someone else's Worker", bound("DB"), migrated, /Worker "signalbox" that is not Signalbox's.*--name/],
  ["someone else's tables", null, database([], ["customers"]), /database "signalbox" that is not Signalbox's/],
  ["someone else's migrations", null, database(["0001_init.sql"]), /database "signalbox" that is not Signalbox's/],
  ["a Worker whose database is gone", ours, null, /has been deleted/],
  [
    "a newer release in part of a rollout",
    [...ours, running("1.9.0"), running("1.11.0")],
    migrated,
    /runs Signalbox 1.11.0/,
  ],
  ["a newer release's migration", ours, database([...intent.migrations, "0002.sql"]), /newer Signalbox.*0002.sql/],
])("a deploy refuses to touch %s", ([, bindings, database, message]) => {
  expect(() => planDeployment({ bindings, database }, intent)).toThrow(message);
});

test("a chosen admin secret must be fit for the internet", () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("SIGNALBOX_ADMIN_TOKEN", "letmein");
  expect(chosenSecret).toThrow("at least 32 characters");
  vi.stubEnv("SIGNALBOX_ADMIN_TOKEN", `${"x".repeat(32)}\r\n`);
  expect(chosenSecret()).toBe("x".repeat(32));
});

const healthy = () => Response.json({ status: "ok", version: "1.10.0" });

test.for([
  ["the old version", () => Response.json({ status: "ok", version: "1.9.0" }), 200, "still runs Signalbox 1.9.0"],
  ["another site", () => new Response("Welcome"), 200, "not as Signalbox does"],
  ["a login page", () => Response.redirect("https://ada.cloudflareaccess.com/login"), 200, "path sign-in/access"],
  ["a Worker with the old secret", healthy, 401, "does not know the new admin secret"],
  ["a Worker whose database fails", healthy, 500, "the API answers 500"],
])("the health check is not satisfied by %s", async ([, health, status, why]) => {
  const answer = async (url) => (url.pathname === "/healthz" ? health() : new Response(null, { status }));
  const fetching = vi.spyOn(globalThis, "fetch").mockImplementation(answer);
  onTestFinished(() => fetching.mockRestore());
  const expected = { url: "https://box.localhost", version: "1.10.0", secret: "new" };
  await expect(waitUntilHealthy(expected, 0, () => {})).rejects.toThrow(why);
});
