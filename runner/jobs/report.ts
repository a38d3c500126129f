import * as z from "zod";
import { ExecutorReport } from "../../protocol/runs.ts";
import { AgentResponse } from "../../protocol/steering.ts";
import type { SessionEnd } from "../claude/session.ts";
import { Failure } from "../failure.ts";

/** The shape alone. Text that breaks a limit is mended on its way out, which beats failing a finished run. */
export const GivenReport = z.object({
  outcome: ExecutorReport.shape.outcome,
  summary: z.string(),
  responses: z.array(AgentResponse.extend({ asked: z.string(), response: z.string() })).optional(),
  concerns: z.array(z.string()).optional(),
  followUps: z.array(z.object({ title: z.string(), description: z.string().optional() })).optional(),
  scores: z.array(z.object({ criterion: z.string(), score: z.int().min(1).max(5), why: z.string() })).optional(),
  lesson: z.object({ rule: z.string(), why: z.string(), appliesWhen: z.string() }).optional(),
  brokenLessons: z.array(z.int()).optional(),
});

export function reportOf<Given>({ result }: SessionEnd, shape: z.ZodType<Given>): Given | Failure {
  const said = result?.result ? `Its last words were:\n\n${result.result}` : "It said nothing at the end.";
  return shape.safeParse(result?.structured_output).data ?? new Failure("no-report", said);
}
