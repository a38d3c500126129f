import type { JobResult } from "../../protocol/evidence.ts";
import { limits } from "../../protocol/limits.ts";
import type { Request } from "../../protocol/operations.ts";
import { reasons } from "../../protocol/reasons.ts";
import type { Denial, ExecutorReport, Report } from "../../protocol/runs.ts";
import { hasWords } from "../../protocol/words.ts";
import type { Failure } from "../failure.ts";
import type { Move } from "../git/branch.ts";
import type { Secrets } from "../secrets.ts";
import { fit } from "../text.ts";

/** What the rest of a completion may take up beside a full log. */
const REPORT_BYTES = 300_000;

export type Completion = Request<"completeRun">;

/** How a job's work ended, in its own words and at any length. */
export interface Work {
  end: (ExecutorReport & Pick<Report, "verdict">) | Failure;
  costUsd: number | null;
  denials: Denial[];
  move?: Move;
  /** Of a check, a merge or a classification, masked and within its limits. */
  result?: JobResult;
}

export function describeFailure({ reason, message, retryAt }: Failure, secrets: Secrets) {
  const summary = fit(secrets.mask(message), limits.summaryChars);
  return { outcome: reasons[reason].outcome, reason, summary, retryAt: retryAt?.toISOString(), report: undefined };
}

/** The same as fields of a completion: masked, and cut so that the board cannot refuse it. */
export function describeWork({ end, costUsd, denials, result }: Work, secrets: Secrets) {
  const clean = (text: string, maxChars: number) => fit(secrets.mask(text), maxChars);
  const cleanLine = (text: string, maxChars: number) =>
    clean(text, maxChars)
      .replace(/\s*[\r\n]\s*/g, " ")
      .trim();
  const common = {
    costUsd,
    result,
    denials: denials.slice(0, limits.reportItems).map(({ tool, input, rule }) => ({
      tool: clean(tool, 200),
      input: clean(input, limits.reasonChars),
      rule: rule && secrets.mask(rule) === rule ? rule : undefined,
    })),
  };
  if (end instanceof Error) return { ...common, ...describeFailure(end, secrets) };

  const oversized = Buffer.byteLength(JSON.stringify(end)) > REPORT_BYTES;
  const lesson = end.lesson && {
    rule: cleanLine(end.lesson.rule, limits.lessonChars),
    why: clean(end.lesson.why, limits.lessonChars),
    appliesWhen: clean(end.lesson.appliesWhen, limits.lessonChars),
  };
  const report: Report = {
    outcome: end.outcome,
    verdict: end.verdict,
    summary: clean(end.summary, limits.summaryChars),
    responses: end.responses?.slice(0, limits.responsesPerReport).map(({ asked, response, ...rest }) => ({
      ...rest,
      asked: cleanLine(asked, limits.titleChars) || "Unnamed",
      response: clean(response, oversized ? limits.reasonChars : limits.responseChars),
    })),
    scores: end.scores?.slice(0, limits.reportItems).map(({ criterion, score, why }) => ({
      criterion: cleanLine(criterion, limits.nameChars) || "Criterion",
      score,
      why: clean(why, limits.reasonChars),
    })),
    concerns: end.concerns?.slice(0, limits.reportItems).map((concern) => clean(concern, limits.reasonChars)),
    followUps: end.followUps?.slice(0, limits.reportItems).map(({ title, description }) => ({
      title: cleanLine(title, limits.titleChars) || "Follow-up",
      description: description && clean(description, oversized ? limits.reasonChars : limits.summaryChars),
    })),
    lesson: lesson && hasWords(lesson.rule) ? lesson : undefined,
    brokenLessons: end.brokenLessons?.filter((id) => id > 0).slice(0, limits.reportItems),
  };
  return { ...common, outcome: "succeeded" as const, summary: report.summary, report };
}
