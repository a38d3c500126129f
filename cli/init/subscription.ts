import type { Board } from "../../protocol/boards.ts";
import type { Client } from "../../protocol/client.ts";
import { hasSubscription } from "../../runner/claude/probe.ts";
import { checkClaude } from "../../runner/claude/version.ts";
import { explain } from "../explain.ts";
import { log } from "../steps.ts";
import type { Questions } from "./questions.ts";

export interface SubscriptionFlags {
  claude: string;
  subscription?: boolean;
}

/** A subscription is not billed by the dollar, and jobs side by side only use up its allowance sooner. */
export async function offerSubscriptionLimits(api: Client, board: Board, flags: SubscriptionFlags, ask: Questions) {
  const { slug, policy } = board;
  const isNews = flags.subscription === undefined && policy.billing === "api" && (await detect(flags.claude));
  if (!isNews && !flags.subscription) return;

  const question = "Claude runs on a subscription. Lift the daily dollar limit, and run one job at a time?";
  const accepted = flags.subscription || (await ask.confirm(question, true));
  await api.updatePolicy({
    slug,
    billing: "subscription",
    ...(accepted && { dailyBudgetUsd: null, maxConcurrentRuns: 1 }),
  });
  const limits = accepted ? "No daily dollar limit, and one job at a time." : "The limits stay.";
  log.success(`${limits}\nCosts read "API equivalent"; one run still stops at $${policy.runBudgetUsd} of that.`);
}

async function detect(claude: string): Promise<boolean> {
  try {
    await checkClaude(claude, process.env);
    return await hasSubscription(claude, process.env);
  } catch (error) {
    // Only the runner needs the CLI, so the rest of init is still worth doing.
    log.warn(explain(error));
    return false;
  }
}
