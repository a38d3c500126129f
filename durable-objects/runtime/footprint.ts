/** Which tables a statement reads or changes, going by its text and the migrations'. In doubt it names too many. */
import type { Migrations } from "./migrations.ts";

/** Undefined for a statement that may change anything. */
export type Footprint = { reads: string[] } | { changes: string[] } | undefined;

const READ = /^\s*select\b/i;
const WRITE = /^(insert into|update|delete from) "(\w+)"[^;]*$/;

const namesIn = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), ([, name = ""]) => name);

export function footprintsUnder({ migrations }: Pick<Migrations, "migrations">): (statement: string) => Footprint {
  const schema = Object.values(migrations).join("--> statement-breakpoint");
  const tables = namesIn(schema, /\b(?:create (?:virtual )?table(?: if not exists)?|rename to)\W+(\w+)/gi);
  const parents = namesIn(schema, /\breferences\W+(\w+)/gi);
  const triggers = [...schema.matchAll(/\bcreate trigger\b.*?\bon\W+(\w+)(.*?)(?:--> statement-breakpoint|$)/gis)];
  const mentionedIn = (text: string) => tables.filter((table) => text.includes(table));

  return (statement) => {
    if (READ.test(statement)) return { reads: mentionedIn(statement) };
    const [, verb, target] = WRITE.exec(statement) ?? [];
    if (!target || (verb === "delete from" && parents.includes(target))) return undefined;

    // What is added to the set is walked too, since one trigger can fire another.
    const changes = new Set([target]);
    for (const table of changes) {
      for (const [, on, body = ""] of triggers)
        if (on === table) for (const each of mentionedIn(body)) changes.add(each);
    }
    return { changes: [...changes] };
  };
}
