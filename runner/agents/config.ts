import { posix } from "node:path";
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import * as z from "zod";
import { toDotPath } from "zod/v4/core";
import { Failure } from "../failure.ts";
import { type Base, type Clone, listFiles, readText } from "../git/clone.ts";

export const CONFIG_PATH = ".agents/signalbox.json";

const command = z.string("Use a shell command in quotes").trim().min(1, "Must not be blank");

const repositoryPath = z
  .string()
  .trim()
  .transform((path) => posix.normalize(path.replaceAll("\\", "/")).replace(/\/$/, ""))
  .refine(
    (path) => !/^(\/|~\/|\w:|\.{0,2}(\/|$)|\.git(\/|$))/i.test(path),
    "Use a path inside the repository, such as .env",
  )
  .refine((path) => !path.includes("*"), "Name each file or folder, without wildcards");

const domain = z
  .string()
  .trim()
  .toLowerCase()
  .transform((host) => host.replace(/^https?:\/\/|\/$/g, ""))
  .pipe(
    z.string().regex(/^(\*\.(?=.+\.))?[a-z0-9-]+(\.[a-z0-9-]+)*$/, "Use a host such as example.com or *.example.com"),
  );

export const McpServer = z
  .looseObject({ command: z.string().optional(), url: z.string().optional() })
  .refine((server) => server.command || server.url, 'Give a "command" or a "url"');
export type McpServer = z.infer<typeof McpServer>;

/** A single item may stand without brackets. */
const list = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(item).max(100).default([]));

const Config = z
  .object({
    setup: z
      .string('Use one shell command in quotes; join several with "&&"')
      .trim()
      .transform((setup) => setup || undefined)
      .optional(),
    checks: list(command),
    commands: z.record(z.string(), command).default({}),
    outageCommand: z.string('Use the name of one of "commands"').optional(),
    outageSeconds: z.int("Use a whole number of seconds").min(1).max(86_400).default(600),
    copy: list(repositoryPath),
    secretFixtures: list(repositoryPath),
    allowedDomains: list(domain),
    mcpServers: z.record(z.string(), McpServer).default({}),
  })
  .refine(({ commands, outageCommand }) => outageCommand === undefined || Object.hasOwn(commands, outageCommand), {
    path: ["outageCommand"],
    error: 'Use the name of one of "commands"',
  });
export type Config = z.infer<typeof Config>;

const settingNames = Object.keys(Config.shape);
const bare = (key: string) => key.toLowerCase().replace(/[\s_-]/g, "");
const invalid = (why: string) => new Failure("bad-config", `${CONFIG_PATH}: ${why}`);

export function parseConfig(content: string): Config {
  const text = content.replace(/^\uFEFF/, "");
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split(/\r\n?|\n/).length;
    const what = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    throw invalid(`line ${line} is not valid JSON (${what}). Correct it, and save the file as UTF-8.`);
  }
  if (tree && tree.type !== "object") throw invalid('it must hold an object, such as { "setup": "npm ci" }.');

  const parsed = Config.safeParse(settingsIn(tree?.children ?? []));
  if (parsed.success) return parsed.data;
  throw invalid(parsed.error.issues.map(({ path, message }) => `${toDotPath(path)}: ${message}.`).join(" "));
}

/** An unknown key is refused, since a mistyped `checks` would check nothing. */
function settingsIn(properties: Node[]): Record<string, unknown> {
  const settings: Record<string, unknown> = {};
  for (const [key, value] of properties.map(({ children = [] }) => children.map(getNodeValue))) {
    if (key === "$schema") continue;
    const name = settingNames.find((each) => bare(each) === bare(key));
    if (!name) throw invalid(`"${key}" is not a setting. The settings are ${settingNames.join(", ")}.`);
    if (name in settings) throw invalid(`"${name}" is given twice. Keep one.`);
    settings[name] = value ?? undefined;
  }
  return settings;
}

export async function readConfig(clone: Clone, base: Base): Promise<Config> {
  const path = (await listFiles(clone, base, ".agents")).findLast((file) => file.toLowerCase() === CONFIG_PATH);
  return parseConfig((path && (await readText(clone, base, path))) ?? "");
}
