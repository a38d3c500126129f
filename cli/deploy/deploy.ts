/**
 * Every step looks at what is there and does only what is missing, so a second run is both the repair and the upgrade.
 * The database is migrated before the code that needs it arrives, and a new secret goes up in the same upload as the
 * code, so no request ever meets a Worker that lacks either.
 */
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { CommandFailure } from "../failure.ts";
import { show } from "../output.ts";
import { intro, log, note, outro, withProgress } from "../steps.ts";
import { type Account, chooseAccount, logIn, readAccounts } from "./account.ts";
import { chosenSecret, type DeployFlags, readChoices } from "./choices.ts";
import { handOver } from "./hand-over.ts";
import { waitUntilHealthy } from "./health.ts";
import { describePlan, type Plan, planDeployment } from "./plan.ts";
import { readRelease, writeProject } from "./project.ts";
import { openRecord } from "./record.ts";
import { type Database, listDatabases, type Survey, survey } from "./survey.ts";
import { CARRY_ON, type Wrangler, wranglerIn } from "./wrangler.ts";

const emptyAccount: Survey = { bindings: null, database: null };

export async function deploy(flags: DeployFlags): Promise<void> {
  const { name, domain, dryRun = false, newAdminSecret = false } = flags;
  const { vars, remarks } = readChoices(flags);
  const release = readRelease();
  const { version } = release;
  intro(`Deploy Signalbox ${version}`);

  const folder = mkdtempSync(join(tmpdir(), "signalbox-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  const account = await findAccount(wranglerIn(folder), flags);
  const wrangler = wranglerIn(folder, account?.id);
  const found = account ? await withProgress("Looking at the account", () => survey(wrangler, name)) : emptyAccount;
  const intent = { name, version, newAdminSecret, migrations: release.migrations.map((each) => each.name) };
  const plan = planDeployment(found, intent);
  const ownSecret = plan.adminSecret === "keep" ? undefined : chosenSecret();
  note([...describePlan(plan, intent), ...remarks].join("\n"), account?.name ?? "In a new account (not logged in)");
  const result = { name, version, account, dryRun, ...plan };

  if (dryRun || !account) {
    writeProject(folder, release, { name, database: found.database ?? { name }, domain, vars });
    await withProgress("Checking the upload", () => wrangler.run(["deploy", "--dry-run"]));
    outro("wrangler accepts the upload. Nothing was changed.");
    return show(result);
  }

  const database = found.database ?? (await createDatabase(wrangler, name));
  writeProject(folder, release, { name, database, domain, vars });
  await migrate(wrangler, plan);

  const record = openRecord(account.id, name);
  const secret = plan.adminSecret === "keep" ? undefined : record.proposeSecret(ownSecret);
  const workersDevUrl = await upload(wrangler, secret && record.pendingPath);

  // A custom domain stays attached through later deploys, which need not name it.
  const knownUrl = plan.createsDatabase || record.url()?.endsWith(".workers.dev") ? undefined : record.url();
  const url = domain ? `https://${domain}` : (knownUrl ?? workersDevUrl);
  await withProgress(`Waiting for ${url}`, (update) =>
    waitUntilHealthy({ url, version, secret }, flags.wait, process.stderr.isTTY ? update : log.info),
  );
  record.saveUrl(url);
  log.success(`${url} is healthy`);

  const { signInUrl, words } = await handOver(url, record);
  outro(`Signalbox is running at ${url}`);
  show({ ...result, url, signInUrl }, words);
}

/** Null only in a dry run, which has a use without a login too. */
async function findAccount(wrangler: Wrangler, { name, account, dryRun }: DeployFlags): Promise<Account | null> {
  const accounts = await withProgress("Asking Cloudflare who you are", () => readAccounts(wrangler));
  if (!accounts && dryRun) return null;
  return chooseAccount(accounts ?? (await logIn(wrangler)), name, account);
}

async function createDatabase(wrangler: Wrangler, name: string): Promise<Database> {
  const databases = await withProgress("Creating the database", async () => {
    await wrangler.run(["d1", "create", name]);
    return listDatabases(wrangler);
  });
  const database = databases.find((each) => each.name === name);
  if (!database) throw new CommandFailure(`Cloudflare does not list the new database yet. ${CARRY_ON}`);
  log.success("Created the database");
  return database;
}

async function migrate(wrangler: Wrangler, { migrations }: Plan): Promise<void> {
  if (migrations.length === 0) return;
  await withProgress("Migrating the database", () => wrangler.run(["d1", "migrations", "apply", "DB", "--remote"]));
  log.success("Migrated the database");
}

const Output = z.object({ type: z.string(), targets: z.array(z.string()).optional() });

/** Resolves with the Worker's address on workers.dev. In an account that has no name there, wrangler asks for one. */
async function upload(wrangler: Wrangler, secretsFile: string | undefined): Promise<string> {
  log.step("Uploading the Worker and the dashboard");
  await wrangler.converse(["deploy", ...(secretsFile ? ["--secrets-file", secretsFile] : [])]);

  const lines = readFileSync(wrangler.outputPath, "utf8").trim().split("\n");
  const { targets } = lines.map((line) => Output.parse(JSON.parse(line))).find(({ type }) => type === "deploy") ?? {};
  const url = targets?.find((target) => target.endsWith(".workers.dev"));
  // wrangler ends without an error when one of its questions is answered with no.
  if (!url) throw new CommandFailure(`The Worker was not uploaded. ${CARRY_ON}`);
  return url;
}
