/** The parts of the CLI's stream-json that the runner reads. The CLI updates itself, so the rest is passed over. */
import * as z from "zod";

const Block = z.object({
  type: z.string(),
  text: z.string().optional(),
  thinking: z.string().optional(),
  id: z.string().optional(),
  name: z.string().optional(),
  input: z.unknown().optional(),
  tool_use_id: z.string().optional(),
  content: z.union([z.string(), z.array(z.object({ type: z.string(), text: z.string().optional() }))]).nullish(),
  is_error: z.boolean().nullish(),
});
export type Block = z.infer<typeof Block>;

const Result = z.object({
  type: z.literal("result"),
  subtype: z.string(),
  is_error: z.boolean(),
  terminal_reason: z.string().nullish(),
  stop_reason: z.string().nullish(),
  startup_failure_reason: z.string().nullish(),
  api_error_status: z.number().nullish(),
  result: z.string().nullish(),
  errors: z.array(z.string()).nullish(),
  structured_output: z.unknown().optional(),
  total_cost_usd: z.number().nullish(),
  model_usage_since_last_result: z.record(z.string(), z.object({ costUSD: z.number() })).nullish(),
  permission_denials: z.array(z.object({ tool_name: z.string(), tool_input: z.unknown().optional() })).nullish(),
});
export type Result = z.infer<typeof Result>;

const system = { type: z.literal("system") };

const Event = z.discriminatedUnion("type", [
  Result,
  z.object({
    type: z.literal("assistant"),
    message: z.object({ content: z.array(Block) }),
    /** Set when the CLI made the message up to describe a failure. */
    error: z.string().nullish(),
  }),
  z.object({
    type: z.literal("user"),
    message: z.object({ content: z.union([z.string(), z.array(Block)]) }),
    uuid: z.string().optional(),
    isReplay: z.boolean().optional(),
  }),
  z.object({
    type: z.literal("rate_limit_event"),
    rate_limit_info: z.object({ status: z.string(), resetsAt: z.number().nullish() }),
  }),
  z.discriminatedUnion("subtype", [
    z.object({
      ...system,
      subtype: z.literal("init"),
      session_id: z.string(),
      apiKeySource: z.string().optional(),
      sandbox_enabled: z.boolean().optional(),
      mcp_servers: z.array(z.object({ name: z.string(), status: z.string() })).default([]),
    }),
    z.object({
      ...system,
      subtype: z.literal("api_retry"),
      attempt: z.number(),
      error_status: z.number().nullish(),
      error: z.string().nullish(),
      usage_limit: z.object({ resets_at: z.number().nullish() }).nullish(),
    }),
    z.object({ ...system, subtype: z.literal("model_fallback"), fallback_model: z.string().optional() }),
    z.object({ ...system, subtype: z.literal("compact_boundary") }),
  ]),
]);
export type Event = z.infer<typeof Event>;

/** Null for a line that is not an event of a known kind. */
export function parseEvent(line: string): Event | null {
  try {
    return Event.safeParse(JSON.parse(line)).data ?? null;
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}
