/**
 * The calls that a session was denied, each with the narrowest rule that would allow it. A rule is a function of the one
 * call, made from a closed set of characters, so nothing that an agent writes can add a wildcard or a second rule.
 */
import * as z from "zod";
import { type Denial, SuggestedRule } from "../../protocol/runs.ts";
import { callsIn } from "../guard/shell.ts";
import { whyRefused } from "../guard/verdict.ts";
import type { Result } from "./events.ts";

/** Their arguments differ from call to call, and only choose what to test or show. Any other script's may be `--dry-run`. */
const takesAnyArguments =
  /^((npm|pnpm|yarn|bun) (test|run (test|lint|check|typecheck|build)(:[\w:-]+)?)|(cargo|go|dotnet) (test|build)|git (status|log|diff|show|blame)|pytest)(?= |$)/;
/** The CLI needs no rule for these, so they are not why a line was denied. */
const needsNoRule = /^(cd|ls|pwd|cat|echo|head|tail|grep|wc)$/;
/** A person who wants to allow one of these should have to write it out. */
const neverSuggested =
  /^(sudo|doas|su|env|eval|exec|xargs|\w{0,2}sh|rm|chmod|chown|dd|kill\w*|pkill|curl|wget|nc|scp|rsync|docker|gh|git (push|config|-\S+))( |$)/i;
const leavesWorktree = /(^|[ =:])\/|(^|[ =/])\.\.(\/| |$)|(^|[ =/])\.(git|claude|mcp\.json)(\/| |$)/;
const publicHost = /\.(?!(localhost|local|internal|lan|arpa)$)[a-z]{2,}$/;

const BashCall = z.object({ command: z.string(), dangerouslyDisableSandbox: z.literal(false).optional() });
const FetchCall = z.object({ url: z.url({ protocol: /^https?$/ }) });

export const denialsOf = (result: Result): Denial[] =>
  result.permission_denials?.map(({ tool_name: tool, tool_input: input }) => ({
    tool,
    input: JSON.stringify(input ?? {}),
    rule: ruleFor(tool, input),
  })) ?? [];

/** None for a file tool, whose denials are what keeps it inside the worktree. */
export function ruleFor(tool: string, input: unknown): string | undefined {
  const scope = tool === "Bash" ? commandScope(input) : tool === "WebFetch" ? domainScope(input) : null;
  return scope ? SuggestedRule.safeParse(`${tool}(${scope})`).data : undefined;
}

function commandScope(input: unknown): string | null {
  const script = BashCall.safeParse(input).data?.command;
  if (script === undefined || whyRefused(script) !== null) return null;
  const [call, ...others] = callsIn(script).filter(({ words }) => !needsNoRule.test(words[0] ?? ""));
  // Of several, the CLI does not say which it minded.
  if (!call || others.length > 0) return null;

  const command = call.words.join(" ");
  if (neverSuggested.test(command) || leavesWorktree.test(command)) return null;
  const stem = takesAnyArguments.exec(command)?.[0];
  if (stem && stem !== command) return `${stem} *`;
  return call.words.every((word) => /^[\w@+=:./-]+$/.test(word)) ? command : null;
}

function domainScope(input: unknown): string | null {
  const hostname = URL.parse(FetchCall.safeParse(input).data?.url ?? "")?.hostname ?? "";
  return publicHost.test(hostname) ? `domain:${hostname}` : null;
}
