/** Denials that recur become suggestions. The runner names the rule for each, and only an admin adds it to a profile. */
import { and, desc, eq, gte } from "drizzle-orm";
import { IMPROVER } from "../../../protocol/agent-names.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Member, Profile } from "../../../protocol/members.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { shortPage } from "../../../protocol/paging.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { iso } from "../../../protocol/time.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { requireRun } from "../ledger/queries.ts";
import { isAgent, profileOf, requireMember, updateMember } from "../tickets/members.ts";
import { type DeniedRuleRow, deniedRules } from "./schema.ts";

const RUNS_TO_RECUR = 2;
const EXAMPLES_KEPT = 3;
const RUNS_KEPT = 5;

type Key = Pick<DeniedRuleRow, "agent" | "rule">;

const isRow = ({ agent, rule }: Key) => and(eq(deniedRules.agent, agent), eq(deniedRules.rule, rule));
const findRow = ({ db }: BoardContext, key: Key) => db.select().from(deniedRules).where(isRow(key)).get();

/** What is denied although the profile allows it was stopped on purpose, by something that no rule lifts. */
function wouldHelp({ access, allowedTools }: Profile, rule: string): boolean {
  const tool = rule.slice(0, rule.indexOf("("));
  return !allowedTools.includes(tool) && !allowedTools.includes(rule) && !(tool === "Bash" && access === "read-only");
}

export function countDenials(ctx: BoardContext, { data }: FreshEvent<"run.ended">): void {
  const { id, agent, denials } = requireRun(ctx, data.runId);
  if (!denials?.length || !isAgent(ctx, agent) || agent === IMPROVER) return;
  const profile = profileOf(ctx, agent);
  for (const [rule, calls] of Map.groupBy(denials, (denial) => denial.rule)) {
    if (!rule || !wouldHelp(profile, rule)) continue;
    const known = findRow(ctx, { agent, rule });
    if (known?.isDismissed) continue;
    if (!known) makeRoom(ctx, agent);
    const counted = {
      denials: (known?.denials ?? 0) + calls.length,
      runs: (known?.runs ?? 0) + 1,
      examples: [...new Set([...calls.map(({ input }) => input), ...(known?.examples ?? [])])].slice(0, EXAMPLES_KEPT),
      runIds: [id, ...(known?.runIds ?? [])].slice(0, RUNS_KEPT),
      lastDeniedAt: ctx.now,
    };
    ctx.db
      .insert(deniedRules)
      .values({ agent, rule, ...counted })
      .onConflictDoUpdate({ target: [deniedRules.agent, deniedRules.rule], set: counted })
      .run();
  }
}

/** A rule that was denied in one run goes first, and a person's dismissal last. */
function makeRoom({ db }: BoardContext, agent: string): void {
  const rows = db
    .select({ rule: deniedRules.rule })
    .from(deniedRules)
    .where(eq(deniedRules.agent, agent))
    .orderBy(deniedRules.isDismissed, gte(deniedRules.runs, RUNS_TO_RECUR), deniedRules.lastDeniedAt)
    .all();
  const [first] = rows;
  if (!first || rows.length < limits.deniedRulesPerAgent) return;
  db.delete(deniedRules)
    .where(isRow({ agent, ...first }))
    .run();
}

export function listSuggestions(
  ctx: BoardContext,
  { agent, ...input }: Omit<Input<"listSuggestions">, "slug">,
): Reply<"listSuggestions"> {
  const whose = agent === undefined ? undefined : eq(deniedRules.agent, requireMember(ctx, agent).name);
  const recurring = ctx.db
    .select()
    .from(deniedRules)
    .where(and(whose, eq(deniedRules.isDismissed, false), gte(deniedRules.runs, RUNS_TO_RECUR)))
    .orderBy(desc(deniedRules.denials), desc(deniedRules.lastDeniedAt))
    .all();
  return shortPage(
    recurring
      .filter((row) => wouldHelp(profileOf(ctx, row.agent), row.rule))
      .slice(0, limits.pageItems)
      .map(({ isDismissed: _, lastDeniedAt, ...row }) => ({ ...row, lastDeniedAt: iso(lastDeniedAt) })),
    input,
  );
}

function requireSuggestion(ctx: BoardContext, { name: agent, rule }: Input<"grantSuggestion">): Key {
  if (listSuggestions(ctx, { agent }).items.some((each) => each.rule === rule)) return { agent, rule };
  throw refuse("not-found", `${rule} is not suggested for ${agent}. To allow it anyway, edit the agent's profile.`);
}

export function grantSuggestion(ctx: BoardContext, input: Input<"grantSuggestion">): Member {
  const key = requireSuggestion(ctx, input);
  const { allowedTools } = profileOf(ctx, key.agent);
  if (allowedTools.length >= limits.toolsPerAgent) {
    throw refuse("conflict", `An agent has at most ${limits.toolsPerAgent} allowed tools. Remove one first.`);
  }
  ctx.db.delete(deniedRules).where(isRow(key)).run();
  return updateMember(ctx, { ...input, profile: { allowedTools: [...allowedTools, key.rule] } });
}

export function dismissSuggestion(ctx: BoardContext, input: Input<"dismissSuggestion">): null {
  const key = requireSuggestion(ctx, input);
  ctx.db.update(deniedRules).set({ isDismissed: true, examples: [], runIds: [] }).where(isRow(key)).run();
  appendEvent(ctx, "suggestion.dismissed", null, key);
  return null;
}
