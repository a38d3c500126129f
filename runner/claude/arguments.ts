import * as z from "zod";
import type { Profile } from "../../protocol/members.ts";
import { operations, type RoutedName, routes } from "../../protocol/operations.ts";
import { ExecutorReport, ReviewerReport } from "../../protocol/runs.ts";
import { SKILL_PLUGIN } from "../agents/skills.ts";
import { guardSettings } from "../guard/settings.ts";
import { curlPermission } from "../kittyclaw/permission.ts";

/** The name under which agents see the board's MCP endpoint. */
export const BOARD_SERVER = "board";
/** The name under which a reviewer sees the tools that the runner serves it. */
export const REVIEW_SERVER = "review";

/** Headless, with every call that is not allowed denied, and with no settings from the repository or the user. */
export const isolatedArguments = [
  ...["-p", "--verbose", "--output-format", "stream-json", "--input-format", "stream-json", "--replay-user-messages"],
  ...["--permission-mode", "dontAsk", "--setting-sources", "", "--strict-mcp-config"],
];

export const sandboxSettings = { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false };

export const readingTools = ["Read", "Grep", "Glob"];
const editingTools = ["Edit", "Write", "NotebookEdit"];
const readOnlyTools = [...readingTools, "WebFetch", "WebSearch", "TodoWrite"];
const boardWritingTools = (Object.keys(routes) as RoutedName[])
  .filter((name) => operations[name].tool && operations[name].roles.includes("agent") && routes[name].method !== "GET")
  .map((name) => `mcp__${BOARD_SERVER}__${operations[name].tool}`);

export interface AgentSetup {
  profile: Profile;
  isReview: boolean;
  budgetUsd: number;
  sandboxed: boolean;
  allowedDomains: string[];
  hiddenPaths: string[];
  systemPromptFile: string;
  mcpConfigFile: string;
  skillsDir: string;
  cacheDir: string;
  attachmentsDir: string;
  receivedDir: string;
  /** The way to KittyClaw's routes, for an agent that is offered them. */
  relay: { host: string; curlHome: string } | undefined;
}

export function agentArguments(setup: AgentSetup): string[] {
  const { profile, isReview, relay } = setup;
  const { tools, rules } = permissions(setup);
  const option = (flag: string, value: string | null) => (value === null ? [] : [flag, value]);
  const guard = guardSettings();
  if (relay && !rules.includes("Bash")) guard.hooks.PreToolUse.push(curlPermission);
  const settings = {
    ...guard,
    permissions: { deny: setup.hiddenPaths.flatMap((path) => [`Read(${pattern(path)})`, `Read(${pattern(path)}/**)`]) },
    // With them come the latest commit subjects, which a change's author wrote, in the voice of the CLI.
    includeGitInstructions: !isReview,
    disableSkillShellExecution: !tools.includes("Bash"),
    sandbox: setup.sandboxed
      ? {
          ...sandboxSettings,
          // Or the sandbox would let every command through, whatever the profile's rules say.
          autoAllowBashIfSandboxed: rules.includes("Bash"),
          filesystem: {
            denyRead: setup.hiddenPaths,
            allowRead: relay ? [relay.curlHome] : [],
            allowWrite: [setup.cacheDir, setup.attachmentsDir],
          },
          network: { allowedDomains: [...setup.allowedDomains, ...(relay ? [relay.host] : [])] },
        }
      : { enabled: false },
  };
  return [
    ...isolatedArguments,
    ...["--tools", tools.join(","), "--allowedTools", ...rules, "--settings", JSON.stringify(settings)],
    ...(profile.skills.length > 0 ? ["--plugin-dir", setup.skillsDir] : ["--disable-slash-commands"]),
    ...(isReview ? ["--disallowedTools", ...boardWritingTools] : []),
    ...["--mcp-config", setup.mcpConfigFile],
    // Without this, a resumed conversation keeps the instructions that it began with.
    ...["--append-system-prompt-file", setup.systemPromptFile, "--system-prompt-snapshot", "off"],
    ...[
      "--json-schema",
      JSON.stringify(z.toJSONSchema(isReview ? ReviewerReport : ExecutorReport, { target: "draft-7" })),
    ],
    ...["--max-turns", String(profile.maxTurns), "--max-budget-usd", String(setup.budgetUsd)],
    ...option("--model", profile.model),
    ...option("--fallback-model", profile.fallbackModel === profile.model ? null : profile.fallbackModel),
    ...option("--effort", profile.effort),
  ];
}

/** In a rule, an absolute path starts with two slashes and follows gitignore's syntax. */
const pattern = (path: string) => `/${path.replace(/[\\*?[\]()]/g, "\\$&")}`;

const toolOf = (rule: string) => rule.replace(/\(.*/s, "");

const grantedBy = ({ allowedTools, access }: Profile) =>
  allowedTools.filter((rule) => access !== "read-only" || readOnlyTools.includes(toolOf(rule)));

export const hasShell = (profile: Profile) => grantedBy(profile).some((rule) => toolOf(rule) === "Bash");

/** `tools` is what exists for the model at all; `rules` is what it may do with them. */
function permissions({ profile, isReview, skillsDir, attachmentsDir, receivedDir }: AgentSetup): {
  tools: string[];
  rules: string[];
} {
  const granted = grantedBy(profile);
  const tools = granted.map(toolOf).filter((tool) => !tool.startsWith("mcp__"));
  // A bare file tool would be allowed everywhere on the machine. With no rule, reading stays inside the worktree.
  const rules = granted
    .filter((rule) => !readingTools.includes(rule))
    .flatMap((rule) => (editingTools.includes(rule) ? ["Edit(./**)", `Edit(${pattern(attachmentsDir)}/**)`] : rule));

  rules.push(`Read(${pattern(attachmentsDir)}/**)`, `Read(${pattern(receivedDir)}/**)`);
  rules.push(...[BOARD_SERVER, ...profile.mcpServers].map((server) => `mcp__${server}`));
  if (isReview) rules.push(`mcp__${REVIEW_SERVER}`);
  if (profile.skills.length > 0) {
    tools.push("Skill");
    rules.push(`Read(${pattern(skillsDir)}/**)`, ...profile.skills.map((skill) => `Skill(${SKILL_PLUGIN}:${skill})`));
  }
  return { tools: [...new Set(tools)], rules: [...new Set(rules)] };
}
