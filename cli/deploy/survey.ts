import * as z from "zod";
import type { Wrangler } from "./wrangler.ts";

const Binding = z.object({
  name: z.string(),
  type: z.string(),
  text: z.string().optional(),
  id: z.string().optional(),
  database_id: z.string().optional(),
});
type Binding = z.infer<typeof Binding>;

const Database = z.object({ uuid: z.string(), name: z.string() });
export type Database = z.infer<typeof Database>;

/** What an account holds under a deployment's name. Cloudflare is asked, since another machine may have deployed. */
export interface Survey {
  /** Those of the Worker's live versions, of which a gradual rollout has two. Null when there is no Worker. */
  bindings: Binding[] | null;
  database: (Database & { tables: string[]; migrations: string[] }) | null;
}

/** Cloudflare's code for a Worker that does not exist, and wrangler's words for one whose first upload failed. */
const NO_WORKER = /\[code: 10007\]|has no deployments/;

export const listDatabases = (wrangler: Wrangler) => wrangler.read(["d1", "list"], z.array(Database));

export async function survey(wrangler: Wrangler, name: string): Promise<Survey> {
  const [bindings, databases] = await Promise.all([readBindings(wrangler, name), listDatabases(wrangler)]);
  const bound = bindings?.find((binding) => binding.type === "d1");
  const database = databases.find((each) =>
    bound ? each.uuid === (bound.database_id ?? bound.id) : each.name === name,
  );
  if (!database) return { bindings, database: null };

  const tables = await readNames(wrangler, database, "SELECT name FROM sqlite_master WHERE type = 'table'");
  const isMigrated = tables.includes("d1_migrations");
  const migrations = isMigrated ? await readNames(wrangler, database, "SELECT name FROM d1_migrations") : [];
  return { bindings, database: { ...database, tables, migrations } };
}

async function readBindings(wrangler: Wrangler, name: string): Promise<Binding[] | null> {
  const Deployment = z.object({ versions: z.array(z.object({ version_id: z.string() })) });
  const Version = z.object({ resources: z.object({ bindings: z.array(Binding) }) });
  const deployment = await wrangler.find(["deployments", "status", "--name", name], Deployment, NO_WORKER);
  if (!deployment) return null;
  const versions = await Promise.all(
    deployment.versions.map((live) => wrangler.read(["versions", "view", live.version_id, "--name", name], Version)),
  );
  return versions.flatMap(({ resources }) => resources.bindings);
}

async function readNames(wrangler: Wrangler, { name }: Database, query: string): Promise<string[]> {
  const Results = z.array(z.object({ results: z.array(z.object({ name: z.string() })) }));
  const statements = await wrangler.read(["d1", "execute", name, "--remote", "--command", query], Results);
  return statements.flatMap(({ results }) => results.map((row) => row.name));
}
