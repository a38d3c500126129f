import { extname, join } from "node:path";

export const PASS = "pass";
export const REFUSED = "Signalbox's guard refused this command, and none of it ran.";
const BROKEN = "Signalbox's guard is not working, so no command can run. Report `blocked`, and say so.";

/** Generous, because a busy machine must not turn good commands away. */
export const HOOK_LIMIT_SECONDS = 60;

/** It lies beside this module both in the source and in the bundle. */
export const hookPath = join(import.meta.dirname, `guard-hook${extname(import.meta.filename)}`);

export const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

/**
 * The part of the CLI's settings that loads the guard. Only the word "pass" lets a command through, so a guard that
 * crashes, is missing or is empty blocks it; `onFailure` does the same for one that hangs.
 */
export function guardSettings(hook = hookPath) {
  const command = [
    `verdict=$(${quoted(process.execPath)} ${quoted(hook)})`,
    `[ "$verdict" = ${PASS} ] && exit 0`,
    `[ -n "$verdict" ] || verdict=${quoted(BROKEN)}`,
    `printf '%s\\n' "$verdict" >&2`,
    "exit 2",
  ].join("; ");
  const hooks = [{ type: "command", command, timeout: HOOK_LIMIT_SECONDS, onFailure: "block" }];
  return { disableAllHooks: false, hooks: { PreToolUse: [{ matcher: "Bash|Monitor", hooks }] } };
}
