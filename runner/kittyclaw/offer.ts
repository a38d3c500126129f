import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Instruction } from "../agents/instructions.ts";
import { hasShell } from "../claude/arguments.ts";
import { messageOf } from "../failure.ts";
import type { Host } from "../jobs/host.ts";
import type { AgentRun } from "../lease/run.ts";
import { openRelay, RELAY_ADDRESS, type Relay } from "./relay.ts";

interface Sources {
  instructions: Instruction[];
  skillsDir: string;
  privateDir: string;
}

/** Opens a relay for an agent that is told to call KittyClaw's API, and can. Any other is pointed at the MCP tools. */
export async function offerRelay(run: AgentRun, host: Host, sources: Sources): Promise<Relay | undefined> {
  const { profile } = run.lease.brief;
  if (!hasShell(profile)) return undefined;
  const skills = profile.skills.map((name) => readFile(join(sources.skillsDir, "skills", name, "SKILL.md"), "utf8"));
  const texts = [...sources.instructions.map(({ text }) => text), ...(await Promise.all(skills))];
  if (!texts.some((text) => text.includes("KITTYCLAW_API_URL"))) return undefined;

  return openRelay(run, host, join(sources.privateDir, "curl")).catch((error) => {
    const remedy = `On macOS, run: sudo ifconfig lo0 alias ${RELAY_ADDRESS}`;
    const text = `KittyClaw's routes are not served, so the agent is pointed at the MCP tools (${messageOf(error)}). ${remedy}`;
    run.transcript.add({ kind: "notice", text });
    return undefined;
  });
}
