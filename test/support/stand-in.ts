/** A few lines of shell in place of `claude`, for where the real one would cost too much or blur what is measured. */
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { MIN_CLAUDE_VERSION } from "../../runner/claude/version.ts";
import { quoted } from "../../runner/guard/settings.ts";
import type { Process } from "./processes.ts";

const print = (event: object) => `printf '%s\\n' ${quoted(JSON.stringify(event))}`;

export const isStandIn = ({ words }: Process) => words[0] === "/bin/sh" && words[1].endsWith("/claude");

/** Writes it into `folder` and gives its path. `work` is shell, which runs in the worktree before the report. */
export async function writeStandIn(folder: string, work: string): Promise<string> {
  const path = join(folder, "claude");
  const result = { type: "result", subtype: "success", is_error: false, terminal_reason: "completed" };
  const lines = [
    "#!/bin/sh",
    `[ "$1" = --version ] && exec echo ${MIN_CLAUDE_VERSION}`,
    print({ type: "system", subtype: "init", session_id: "00000000-0000-4000-8000-000000000000" }),
    work,
    print({ type: "assistant", message: { content: [{ type: "text", text: "That is done." }] } }),
    print({ ...result, total_cost_usd: 0.01, structured_output: { outcome: "done", summary: "Done." } }),
    "exec cat >/dev/null",
  ];
  await writeFile(path, `${lines.join("\n")}\n`, { mode: 0o755 });
  return path;
}
