/** What the service runs with. It holds credentials, so it is a private file and no part of the unit. */
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { claudeVariables } from "../../runner/host/environment.ts";
import { CommandFailure } from "../failure.ts";
import { commandLine, homeFolder, serviceFolder } from "../installation.ts";
import { writePrivately } from "../private-file.ts";

const Settings = z.object({
  claude: z.string().optional(),
  name: z.string().optional(),
  slots: z.int().optional(),
  variables: z.record(z.string(), z.string()),
});
export type Settings = z.infer<typeof Settings>;

export const settingsPath = () => join(serviceFolder(), "settings.json");

export function readSettings(): Settings | undefined {
  if (!existsSync(settingsPath())) return undefined;
  const { data } = Settings.safeParse(parse(readFileSync(settingsPath(), "utf8")));
  if (data) return data;
  throw new CommandFailure(
    `${settingsPath()} is damaged. Delete it, then run \`${commandLine("service", "install")}\`.`,
  );
}

export const saveSettings = (settings: Settings) => writePrivately(settingsPath(), settings);

/** Beyond what agents get: what the runner's own git and Node need to reach the network. */
const forRunner =
  /^(SSH_AUTH_SOCK|GIT_(SSH(_COMMAND)?|CONFIG_GLOBAL|SSL_CAINFO)|GNUPGHOME|NODE_USE_(ENV_PROXY|SYSTEM_CA))$/;
/** These describe the terminal or the Claude Code session in which the command was typed. */
const ofThisShell = /^(TERM|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT|SESSION_ID))$/;

export interface Choices {
  /** Further names to take from this shell. */
  env?: string[];
  unset?: string[];
}

/** This shell's variables over the earlier ones, so that an upgrade from a shell without the credentials loses none. */
export function gatherVariables(
  earlier: Settings["variables"],
  { env = [], unset = [] }: Choices,
): Settings["variables"] {
  for (const name of env) {
    if (/^SIGNALBOX_(URL|TOKEN)$/.test(name)) {
      throw new CommandFailure(`The service takes no ${name}. It uses what \`init\` saved for each repository.`);
    }
    if (!process.env[name])
      throw new CommandFailure(`--env names ${name}, which is not set in this shell. Export it first.`);
  }
  const forAgents = claudeVariables(process.env);
  const isWanted = (name: string) =>
    env.includes(name) ||
    Object.hasOwn(earlier, name) ||
    forRunner.test(name) ||
    (name in forAgents && !ofThisShell.test(name));
  const present = Object.entries(process.env).flatMap(([name, value]) =>
    value && isWanted(name) ? [[name, value]] : [],
  );
  const variables: Settings["variables"] = { ...earlier, ...Object.fromEntries(present) };

  for (const name of unset) delete variables[name];
  // macOS makes a new socket at each login, and launchd hands it to its agents itself.
  if (variables.SSH_AUTH_SOCK?.includes("/com.apple.launchd.")) delete variables.SSH_AUTH_SOCK;
  // A relative folder would be looked up in an agent's worktree.
  const folders = new Set(process.env.PATH?.split(delimiter).filter(isAbsolute));
  return { ...variables, PATH: [...folders].join(delimiter), HOME: homedir(), SIGNALBOX_HOME: homeFolder() };
}

/** What works today and will surprise later, so that doctor cannot find it. */
export function doubtsAbout({ SSH_AUTH_SOCK = "", CLAUDE_CODE_OAUTH_TOKEN, ANTHROPIC_API_KEY }: Settings["variables"]) {
  return [
    /\/ssh-\w+\/agent\.\d+$|\/\.ssh\/agent\//.test(SSH_AUTH_SOCK) &&
      `The SSH agent at ${SSH_AUTH_SOCK} ends with this login, and the service then cannot push with its keys. Use an agent with a fixed socket, or a deploy key.`,
    Boolean(CLAUDE_CODE_OAUTH_TOKEN && ANTHROPIC_API_KEY) &&
      "Claude Code prefers ANTHROPIC_API_KEY, which is billed, to CLAUDE_CODE_OAUTH_TOKEN. For the subscription, install again with --unset ANTHROPIC_API_KEY.",
  ].filter((doubt) => doubt !== false);
}
