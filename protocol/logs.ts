import * as z from "zod";
import { time } from "./fields.ts";
import { limits } from "./limits.ts";

/** One line of a run's transcript, already masked and cut to size by the runner. */
export const LogEntry = z.object({
  seq: z
    .int()
    .min(0)
    .lt(limits.runLogEntries)
    .describe("Counts from 0 within the run. A gap means that entries were left out"),
  at: time,
  kind: z
    .string()
    .max(32)
    .describe("prompt, text, thinking, tool-call, tool-result, steering, output (of setup), notice or error"),
  text: z.string().max(limits.logEntryChars).describe("For a tool call, its input as JSON"),
  tool: z.string().max(200).optional(),
  toolUseId: z.string().max(200).optional().describe("Pairs a tool's result with its call"),
  failed: z.boolean().optional(),
});
export type LogEntry = z.infer<typeof LogEntry>;

/** A runner's message on the socket. */
export const LiveLog = z.object({
  type: z.literal("log"),
  runId: z.string(),
  fence: z.int(),
  entries: z.array(LogEntry),
});

export type LogKind =
  "prompt" | "text" | "thinking" | "tool-call" | "tool-result" | "steering" | "output" | "notice" | "error";
