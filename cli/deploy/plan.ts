import { isOlder } from "../../protocol/versions.ts";
import { CommandFailure } from "../failure.ts";
import { ADMIN_SECRET } from "./record.ts";
import type { Survey } from "./survey.ts";

/** A variable that only `deploy` reads, to learn which release is live without needing the Worker to answer. */
export const DEPLOYED_VERSION = "SIGNALBOX_VERSION";

export interface Intent {
  name: string;
  version: string;
  /** Of this release, in order. */
  migrations: string[];
  newAdminSecret: boolean;
}

export interface Plan {
  previousVersion: string | null;
  createsDatabase: boolean;
  /** Those still to apply. */
  migrations: string[];
  adminSecret: "create" | "keep" | "replace";
}

const isPlatforms = (table: string) => /^(_cf_|sqlite_|d1_migrations$)/.test(table);

/** What is left to do, whatever an earlier run got done. Throws before anything is touched if it would do harm. */
export function planDeployment({ bindings, database }: Survey, intent: Intent): Plan {
  const { name, version } = intent;
  const named = (wanted: string) => (bindings ?? []).filter((binding) => binding.name === wanted);
  const applied = database?.migrations ?? [];
  const taken = (what: string) =>
    new CommandFailure(`This account has a ${what} that is not Signalbox's. Choose another name with --name.`);
  const downgrade = (sign: string) =>
    new CommandFailure(
      `${sign}, and this is Signalbox ${version}. Older code cannot read newer data: update Signalbox here, then deploy.`,
    );

  if (bindings && ["BOARD", "MONITORS", "DB"].some((each) => named(each).length === 0)) throw taken(`Worker "${name}"`);
  if (bindings && !database) {
    throw new CommandFailure(
      `The D1 database of the Worker "${name}" has been deleted, and with it the list of boards, people and tokens. ` +
        "To start afresh, delete the Worker in Cloudflare's dashboard, or choose another name with --name.",
    );
  }
  const isInUse = applied.length > 0 || database?.tables.some((table) => !isPlatforms(table));
  if (isInUse && !applied.includes(String(intent.migrations[0]))) throw taken(`D1 database "${database?.name}"`);

  const live = named(DEPLOYED_VERSION).flatMap((binding) => binding.text ?? []);
  const newer = live.find((each) => isOlder(version, each));
  if (newer) throw downgrade(`"${name}" runs Signalbox ${newer}`);
  const unknown = applied.find((migration) => !intent.migrations.includes(migration));
  if (unknown) throw downgrade(`A newer Signalbox has migrated the database of "${name}" (${unknown})`);

  const existingSecret = intent.newAdminSecret ? "replace" : "keep";
  return {
    previousVersion: live[0] ?? null,
    createsDatabase: !database,
    migrations: intent.migrations.filter((migration) => !applied.includes(migration)),
    adminSecret: named(ADMIN_SECRET).length > 0 ? existingSecret : "create",
  };
}

export function describePlan(plan: Plan, { name, version }: Intent): string[] {
  const secret = {
    create: "Make the admin secret",
    keep: "Keep the admin secret",
    replace: "Replace the admin secret",
  };
  return [
    plan.createsDatabase ? `Create the D1 database ${name}` : "Keep the database",
    plan.migrations.length > 0 ? `Apply ${plan.migrations.join(", ")}` : "Apply no migration",
    secret[plan.adminSecret],
    `Upload Signalbox ${version} as the Worker ${name}${plan.previousVersion ? `, in place of ${plan.previousVersion}` : ""}`,
  ];
}
