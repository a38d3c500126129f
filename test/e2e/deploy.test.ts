import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { version } from "../../package.json";
import { createClient } from "../../protocol/client.ts";
import { routes } from "../../protocol/operations.ts";
import { test } from "../cli/command.ts";
import { startCloudflare } from "../support/cloudflare.ts";

/** A deploy starts wrangler up to eight times. */
const TIMEOUT_MS = 900_000;
const ADDRESS = "https://signalbox.ada.workers.dev";
const migrations = (await readdir(join(import.meta.dirname, "../../migrations/directory"))).filter((name) =>
  name.endsWith(".sql"),
);

async function openAccount(machine, onTestFinished) {
  const cloud = await startCloudflare(join(machine.folder, "cloudflare"));
  onTestFinished(() => cloud.stop());
  const signalbox = (args, env = {}) => machine.signalbox(args, { env: { ...cloud.env, ...env } });
  return {
    cloud,
    signalbox,
    deploy: (args = [], env = {}) => signalbox(["deploy", "--wait", "60", ...args], env),
    secret: () => cloud.binding("SIGNALBOX_ADMIN_TOKEN").text,
    apiFor: (token) => createClient(routes, { url: ADDRESS, token, fetch: cloud.visit }),
  };
}

function resultOf({ stdout, all, exitCode }) {
  expect(exitCode, all).toBe(0);
  return JSON.parse(stdout);
}

async function filesHolding(folder, text) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  const contents = await Promise.all(paths.map((path) => readFile(path, "utf8")));
  return paths.filter((_, index) => contents[index].includes(text));
}

test("a deploy says what it lacks and what it would do, and changes nothing", { timeout: TIMEOUT_MS }, async ({
  machine,
  onTestFinished,
}) => {
  const { cloud, deploy } = await openAccount(machine, onTestFinished);
  const loggedOut = { CLOUDFLARE_API_TOKEN: undefined };

  expect((await deploy([], loggedOut)).stderr).toMatch(/not logged in.*CLOUDFLARE_API_TOKEN/);
  expect(resultOf(await deploy(["--dry-run", "--json"], loggedOut))).toMatchObject({ account: null, migrations });
  expect((await deploy(["--domain", "example.com"])).stderr).toContain("--take-over-domain");
  expect((await deploy(["--name", "My Box"])).stderr).toContain("lower-case letters");

  cloud.accounts.push({ id: "b".repeat(32), name: "Work" });
  expect((await deploy()).stderr).toContain(`--account ${"b".repeat(32)}  # Work`);
  const { stdout } = await deploy(["--dry-run", "--account", "personal", "--name", "side-projects"]);
  expect(stdout).toContain("Create the D1 database side-projects");
  expect(stdout).toContain("Nothing was changed");

  // An account that cannot be read must not pass for an empty one, whose Worker would get a new secret.
  cloud.failing = /deployments/;
  expect((await deploy(["--account", "Personal"])).stderr).toContain("`wrangler deployments status` failed");

  expect(cloud.changes).toEqual([]);
  await expect(stat(join(machine.home, ".signalbox"))).rejects.toThrow("ENOENT");
});

test("a deploy survives interruptions, and then upgrades from any machine", { timeout: TIMEOUT_MS }, async ({
  machine,
  onTestFinished,
}) => {
  const { cloud, deploy, signalbox, secret, apiFor } = await openAccount(machine, onTestFinished);

  cloud.subdomain = undefined;
  const unnamed = await deploy();
  expect(unnamed.stderr).toMatch(/register a workers.dev subdomain here:\s+https:\/\/dash.cloudflare.com\/a+\//);
  expect(unnamed.exitCode).toBe(1);

  cloud.subdomain = "ada";
  cloud.failing = /schedules/;
  const cutShort = await deploy();
  expect(cutShort.stderr).toContain("Run the same command again");
  const first = secret();

  cloud.failing = undefined;
  cloud.visitsTooEarly = 2;
  const done = await deploy();
  expect(done.exitCode, done.all).toBe(0);
  expect(done.stdout).toContain("Not yet: /healthz answers 404");
  expect(done.stdout).toContain("█");
  expect(unnamed.all + done.all).not.toContain("\x1b");
  expect(cloud.changes).toEqual([
    "create database signalbox",
    ...migrations.map((name) => `migrate ${name}`),
    "upload signalbox",
    "upload signalbox",
  ]);
  expect(cloud.worker.crons).toEqual(["*/15 * * * *"]);

  // The secret was made once, was never shown, and lies only where its owner alone can read it.
  expect(secret()).toBe(first);
  expect(unnamed.all + cutShort.all + done.all).not.toContain(first);
  const holders = await filesHolding(machine.home, first);
  expect(holders).toContain(
    join(machine.home, ".signalbox/deployments", cloud.accounts[0].id, "signalbox/admin-token"),
  );
  for (const path of holders) {
    expect(path).toContain("/.signalbox/");
    expect((await stat(path)).mode & 0o077).toBe(0);
  }

  // The link signs in, the dashboard is served, and later commands need nothing more.
  const [, code] = new RegExp(`${ADDRESS}/sign-in#(\\w+)`).exec(done.stdout);
  expect(await apiFor(undefined).signIn({ code })).toMatchObject({ name: "owner", role: "admin" });
  const page = await cloud.visit(`${ADDRESS}/boards/shop`);
  expect(page.headers.get("Content-Security-Policy")).toContain("script-src 'self'");
  expect(await page.text()).toContain("<script");
  await apiFor(first).createBoard({ name: "Shop" });
  await apiFor(first).createTicket({ slug: "shop", title: "Still here" });
  const { token } = await apiFor(first).createToken({ name: "phone", role: "viewer" });
  expect(resultOf(await signalbox(["sign-in", "--json"])).url).toContain(`${ADDRESS}/sign-in#`);

  // An older release is live, whose database lacks a migration; the machine that upgrades it has no secret.
  const elsewhere = { SIGNALBOX_HOME: join(machine.folder, "elsewhere") };
  cloud.binding("SIGNALBOX_VERSION").text = "0.0.9";
  await cloud.query("DELETE FROM people; DELETE FROM d1_migrations WHERE name = '0001_owner.sql'");
  cloud.changes.length = 0;
  const aud = "c".repeat(64);
  const upgrade = await deploy(
    ["--json", "--access-team", "https://ada.cloudflareaccess.com", "--access-aud", aud],
    elsewhere,
  );
  expect(resultOf(upgrade)).toMatchObject({ url: ADDRESS, version, previousVersion: "0.0.9", signInUrl: null });
  expect(upgrade.stderr).toMatch(/login.*--new-admin-secret/s);
  expect(cloud.changes).toEqual(["migrate 0001_owner.sql", "upload signalbox"]);
  expect(secret()).toBe(first);

  // Recovery, on a domain of one's own. Data, tokens and earlier settings outlive it.
  const flags = ["--json", "--new-admin-secret", "--domain", "Box.Example.com", "--take-over-domain"];
  const recovered = resultOf(await deploy(flags, elsewhere));
  expect(recovered.signInUrl).toMatch(/^https:\/\/box\.example\.com\/sign-in#/);
  await expect(apiFor(first).getMe({})).rejects.toThrow("unknown or has been revoked");
  expect((await apiFor(token).listTickets({ slug: "shop" })).items).toMatchObject([{ title: "Still here" }]);
  expect(await apiFor(undefined).getSignInMethods({})).toEqual({ accessUrl: "/sign-in/access" });
  expect((await cloud.visit(`${ADDRESS}/sign-in/access`, { headers: { Accept: "text/html" } })).status).toBe(401);

  cloud.binding("SIGNALBOX_VERSION").text = "99.0.0";
  cloud.changes.length = 0;
  expect((await deploy()).stderr).toContain('"signalbox" runs Signalbox 99.0.0');
  expect(cloud.changes).toEqual([]);
  expect(cloud.unexpected).toEqual([]);
});
