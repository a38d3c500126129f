import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { builtInFiles } from "../../runner/agents/built-in.ts";
import { CONFIG_PATH, parseConfig } from "../../runner/agents/config.ts";
import { log, note } from "../steps.ts";
import { type Proposal, propose } from "./proposal.ts";
import type { Questions } from "./questions.ts";

export interface ConfigFlags {
  setup?: string;
  check?: string[];
  copy?: string[];
  allowDomain?: string[];
}

export const agentFiles = [...Object.keys(builtInFiles), CONFIG_PATH];

/** Writes those files of `.agents/` that are missing. One that exists is a person's, and stays as it is. */
export async function writeAgentFiles(root: string, flags: ConfigFlags, ask: Questions): Promise<void> {
  const configPath = join(root, CONFIG_PATH);
  const hasConfig = existsSync(configPath);
  const config = hasConfig ? readFileSync(configPath, "utf8") : await chooseConfig(root, flags, ask);
  // Better refused here than by the first run of the night.
  parseConfig(config);
  if (hasConfig && [flags.setup, flags.check, flags.copy, flags.allowDomain].some((flag) => flag !== undefined)) {
    log.warn(`${CONFIG_PATH} exists, so --setup, --check, --copy and --allow-domain are not applied. Edit the file.`);
  }

  const lines = Object.entries({ ...builtInFiles, [CONFIG_PATH]: config }).map(([name, content]) => {
    const path = join(root, name);
    if (existsSync(path)) return `Kept ${name}`;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { flag: "wx" });
    return `Wrote ${name}`;
  });
  log.success(lines.join("\n"));
}

async function chooseConfig(root: string, flags: ConfigFlags, ask: Questions): Promise<string> {
  const found = await propose(root);
  const proposal = {
    setup: (flags.setup ?? found.setup) || undefined,
    checks: flags.check ?? found.checks,
    copy: flags.copy ?? found.copy,
    allowedDomains: flags.allowDomain ?? found.allowedDomains,
  };
  note(describe(proposal), "Each ticket gets a fresh worktree");
  const chosen = (await ask.confirm("Use these?", true)) ? proposal : await revise(proposal, ask);
  return `${JSON.stringify(chosen, null, 2)}\n`;
}

function describe({ setup, checks, copy, allowedDomains }: Proposal): string {
  const list = (items: string[]) => items.join(", ") || "(none found)";
  return [
    `Setup            ${list(setup ? [setup] : [])}`,
    `Checks           ${list(checks)}`,
    `Files to copy    ${list(copy)}`,
    `Allowed domains  ${list(allowedDomains)}`,
  ].join("\n");
}

async function revise(proposal: Proposal, ask: Questions): Promise<Proposal> {
  const askForList = async (message: string, items: string[]) =>
    (await ask.text(`${message}, with commas between`, items.join(", ")))
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean);
  return {
    setup: (await ask.text("The command that makes a fresh worktree build", proposal.setup ?? "")) || undefined,
    checks: await askForList("Commands that must pass", proposal.checks),
    copy: await askForList("Ignored files to copy from this checkout", proposal.copy),
    allowedDomains: await askForList("Domains that agents may reach", proposal.allowedDomains),
  };
}
