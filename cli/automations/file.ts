import { readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { type Node, parseTree } from "jsonc-parser";
import type { Client } from "../../protocol/client.ts";
import type { Reply } from "../../protocol/operations.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { plural, sameName } from "../../protocol/words.ts";
import { connect } from "../connection.ts";
import { CommandFailure, refuseFolder } from "../failure.ts";
import { type Target, thisRepository } from "../target.ts";
import { oneLine } from "../terminal.ts";

export const AUTOMATIONS_PATH = ".agents/automations.json";

export type AutomationSet = Omit<Reply<"getAutomations">, "revision">;

export const locate = async (typed: string | undefined) =>
  typed === undefined ? join((await thisRepository()).root, AUTOMATIONS_PATH) : resolve(refuseFolder(typed));

export function shown(path: string): string {
  const fromHere = relative(process.cwd(), path);
  return fromHere.startsWith("..") ? path : fromHere;
}

export const readText = (path: string) => new TextDecoder().decode(readFileSync(path));

export function format({ minDescriptionLength, automations }: AutomationSet): string {
  return `${JSON.stringify({ minDescriptionLength: minDescriptionLength ?? undefined, automations }, null, 2)}\n`;
}

/** The file goes as it is, so that only the control plane's release decides what it means. */
function sending({ connection }: Target, path: string, ifRevision?: number): Client {
  const body = readFileSync(path);
  return connect(connection, (url, init) => {
    const headers = new Headers(init.headers);
    if (ifRevision !== undefined) headers.set("If-Match", `"${ifRevision}"`);
    return fetch(url, { ...init, headers, body });
  });
}

export const checkFile = (target: Target, path: string) =>
  sending(target, path).checkAutomations({ slug: target.slug, automations: [] });

export const saveFile = (target: Target, path: string, ifRevision: number) =>
  sending(target, path, ifRevision).putAutomations({ slug: target.slug, automations: [] });

export const isMistake = (error: unknown): error is Refusal =>
  error instanceof Refusal && (error.is("invalid-input") || error.is("malformed-request"));

/** For `.catch`: each mistake on a line that an editor can jump to. */
export const nameMistakesIn = (path: string) => (error: unknown) => {
  if (!isMistake(error)) throw error;
  const { errors, detail } = error.problem;
  if (!errors) throw new CommandFailure(`${shown(path)}: ${detail}`);

  const text = readText(path);
  const root = parseTree(text);
  const lines = errors.map(({ field, message }) => {
    const offset = root ? nearestNode(root, field.match(/[^.[\]]+/g) ?? []).offset : 0;
    return `${shown(path)}:${text.slice(0, offset).split(/\r\n?|\n/).length}: ${oneLine(`${field}: ${message}`)}`;
  });
  throw new CommandFailure([`Found ${plural(errors.length, "mistake")}, and changed nothing.`, ...lines].join("\n"));
};

/** A field that is missing has no place of its own, so it gets that of what should hold it. */
function nearestNode(node: Node, [step, ...rest]: string[]): Node {
  if (step === undefined) return node;
  const child =
    node.type === "array"
      ? node.children?.[Number(step)]
      : node.children?.find(({ children }) => sameName(String(children?.[0]?.value), step))?.children?.[1];
  return child ? nearestNode(child, rest) : node;
}
