/** The keys of a publishing queue's account. They are in a folder that agents may not read, and only a release gets them. */
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { slug } from "../../protocol/fields.ts";
import { configHome, type Environment } from "./environment.ts";

export const queueKeysPath = (env: Environment, queue: string) =>
  join(configHome(env), "signalbox", "queues", `${slug.parse(queue)}.env`);

export async function readQueueKeys(path: string): Promise<Record<string, string>> {
  if (!existsSync(path)) return {};
  return parseEnv(new TextDecoder().decode(await readFile(path))) as Record<string, string>;
}
