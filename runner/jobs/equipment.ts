import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createClient } from "../../protocol/client.ts";
import { routes } from "../../protocol/operations.ts";
import type { Config, McpServer } from "../agents/config.ts";
import { readInstructions } from "../agents/instructions.ts";
import { findMcpServers } from "../agents/mcp-servers.ts";
import { gatherSkills } from "../agents/skills.ts";
import { agentArguments, BOARD_SERVER } from "../claude/arguments.ts";
import type { Launch } from "../claude/process.ts";
import { pathsToHide } from "../claude/sandbox.ts";
import { Failure } from "../failure.ts";
import type { Base } from "../git/clone.ts";
import { screenVariables } from "../host/automation-variables.ts";
import { cacheVariables } from "../host/cache.ts";
import { claudeEnvironment, namedVariables } from "../host/environment.ts";
import { offerRelay } from "../kittyclaw/offer.ts";
import { describeOutage, REQUEST_LIMIT_MS } from "../lease/connection.ts";
import type { AgentRun } from "../lease/run.ts";
import { systemPrompt } from "../prompt/system.ts";
import { statePaths } from "../state.ts";
import type { Host } from "./host.ts";

/** The folders that a run fills beside its worktree, which the caller removes. */
export function equipmentDirs({ lease }: AgentRun, { clone }: Host) {
  const { runs, skills, caches, attachments, received } = statePaths(clone.stateDir);
  return {
    privateDir: join(runs, lease.id),
    skillsDir: join(skills, lease.id),
    cacheDir: join(caches, lease.id),
    attachmentsDir: join(attachments, lease.id),
    receivedDir: join(received, lease.id),
  };
}

/** Turns the names in an agent's profile into what the CLI is started with. */
export async function equip(
  run: AgentRun,
  host: Host,
  base: Base,
  config: Config,
  ownServers: Record<string, McpServer> = {},
): Promise<Omit<Launch, "cwd">> {
  const { lease, secrets } = run;
  const { clone, env, sandboxed } = host;
  const { profile } = lease.brief;
  const { privateDir, skillsDir, cacheDir, attachmentsDir, receivedDir } = equipmentDirs(run, host);
  const repositoryRoot = clone.repository.root;

  const granted = namedVariables(env, profile.env);
  secrets.addSettings(Object.entries(granted));
  if (profile.mcpServers.includes(BOARD_SERVER)) {
    throw new Failure(
      "bad-config",
      `The MCP server name "${BOARD_SERVER}" is Signalbox's own. Take it off the profile.`,
    );
  }
  const mcpServers = {
    ...(await findMcpServers(profile.mcpServers, { config, repositoryRoot, env, secrets })),
    ...ownServers,
    [BOARD_SERVER]: { type: "http", url: `${host.url}/mcp`, headers: { Authorization: `Bearer ${lease.token}` } },
  };
  if (profile.skills.length > 0) await gatherSkills(clone, base, profile.skills, skillsDir);
  const instructions = await readInstructions(clone, base, lease.job.agent ?? "", (rules) =>
    matchLessons(run, host, rules),
  );

  // In files, because any user of the machine can read a command line.
  const [systemPromptFile, mcpConfigFile] = [join(privateDir, "system.md"), join(privateDir, "mcp.json")];
  await mkdir(privateDir, { recursive: true, mode: 0o700 });
  await mkdir(attachmentsDir, { recursive: true });
  const relay = await offerRelay(run, host, { instructions, skillsDir, privateDir });
  const kittyclawProject = relay && host.slug;
  await writeFile(
    systemPromptFile,
    systemPrompt(lease, { base, config, sandboxed, instructions, attachmentsDir, kittyclawProject }),
  );
  await writeFile(mcpConfigFile, JSON.stringify({ mcpServers }), { mode: 0o600 });

  // Only the agent's commands get these. The CLI and its MCP servers run outside the sandbox, and keep their own caches.
  const commandEnvFile = join(privateDir, "env.sh");
  await writeFile(
    commandEnvFile,
    exportLines({ ...automationVariables(run), ...cacheVariables(cacheDir), ...relay?.variables }),
  );

  const args = agentArguments({
    profile,
    isReview: lease.brief.review !== null,
    budgetUsd: lease.budgetUsd,
    sandboxed,
    allowedDomains: config.allowedDomains,
    hiddenPaths: pathsToHide(env, clone.stateDir, repositoryRoot, host.hiddenPaths),
    systemPromptFile,
    mcpConfigFile,
    skillsDir,
    cacheDir,
    attachmentsDir,
    receivedDir,
    relay,
  });
  return {
    claudePath: host.claudePath,
    args,
    env: { ...claudeEnvironment(env), ...granted, CLAUDE_ENV_FILE: commandEnvFile },
  };
}

/** Without an answer the memory is given whole: a lesson said twice does less harm than a run that fails. */
async function matchLessons({ lease, signal, transcript }: AgentRun, { url, slug }: Host, rules: string[]) {
  const client = createClient(routes, { url, token: lease.token });
  const inTime = AbortSignal.any([signal, AbortSignal.timeout(REQUEST_LIMIT_MS)]);
  try {
    return (await client.matchLessons({ slug, agent: lease.job.agent ?? "", rules }, { signal: inTime })).known;
  } catch (error) {
    signal.throwIfAborted();
    transcript.add({
      kind: "notice",
      text: `The memory files are given whole, imported or not: ${describeOutage(error)}`,
    });
    return [];
  }
}

function automationVariables({ lease: { brief }, secrets, transcript }: AgentRun): Record<string, string> {
  const { passed, leftOut } = screenVariables(brief.env, brief.profile.env);
  secrets.addSettings(Object.entries(passed));
  if (leftOut.length > 0) {
    const why =
      "they could choose what runs, or where credentials go. Set them on the runner, and name them in the agent's profile.";
    transcript.add({ kind: "notice", text: `The automation's variables ${leftOut.join(", ")} are left out: ${why}` });
  }
  return passed;
}

const exportLines = (variables: Record<string, string>) =>
  Object.entries(variables)
    .map(([name, value]) => `export ${name}='${value.replaceAll("'", "'\\''")}'\n`)
    .join("");
