import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import * as z from "zod";
import { Failure, messageOf } from "../failure.ts";
import { claudeConfigFile, type Environment } from "../host/environment.ts";
import type { Secrets } from "../secrets.ts";
import { CONFIG_PATH, type Config, McpServer } from "./config.ts";

const Servers = z.object({ mcpServers: z.record(z.string(), z.unknown()).default({}) });
const UserConfig = Servers.extend({ projects: z.record(z.string(), Servers).default({}) });

interface Sources {
  config: Config;
  repositoryRoot: string;
  env: Environment;
  secrets: Secrets;
}

/** The definitions of the servers that a profile names, from the repository or else the user's Claude setup. */
export async function findMcpServers(names: string[], sources: Sources): Promise<Record<string, McpServer>> {
  const shared = sources.config.mcpServers;
  const personal = names.every((name) => Object.hasOwn(shared, name)) ? {} : await readUserServers(sources);
  const known = new Map(Object.entries({ ...personal, ...shared }));

  const servers = names.map((name) => {
    const found = McpServer.safeParse(known.get(name));
    if (!found.success) {
      const places = `${CONFIG_PATH} nor this runner's Claude setup (\`claude mcp add\`)`;
      throw new Failure("bad-config", `The profile names the MCP server "${name}", which neither ${places} defines.`);
    }
    const server = withVariables(name, found.data, sources);
    const settings = [server.env, server.headers].flatMap((values) => Object.entries(values ?? {}));
    sources.secrets.addSettings(settings.map(([key, value]) => [key, String(value)]));
    return [name, server];
  });
  return Object.fromEntries(servers);
}

async function readUserServers({ env, repositoryRoot }: Sources): Promise<Record<string, unknown>> {
  const path = claudeConfigFile(env);
  if (!existsSync(path)) return {};
  try {
    const { mcpServers, projects } = UserConfig.parse(JSON.parse(await readFile(path, "utf8")));
    return { ...mcpServers, ...projects[repositoryRoot]?.mcpServers };
  } catch (error) {
    throw new Failure("bad-config", `${path} cannot be read for its MCP servers: ${messageOf(error)}`);
  }
}

/** The CLI would fill these in too, but only from the environment that it shares with the agent's commands. */
function withVariables(name: string, server: McpServer, { env, secrets }: Sources): McpServer {
  function lookUp(_: string, variable: string, fallback?: string): string {
    const value = (variable.startsWith("SIGNALBOX_") ? undefined : env[variable]) ?? fallback;
    if (value === undefined) {
      throw new Failure("bad-config", `The MCP server "${name}" needs ${variable}, which this runner cannot give it.`);
    }
    if (value !== fallback && variable !== "HOME") secrets.addSettings([[variable, value]]);
    return value;
  }
  return JSON.parse(JSON.stringify(server), (_, value: unknown) =>
    typeof value === "string" ? value.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, lookUp) : value,
  );
}
