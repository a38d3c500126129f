/** A Messages API on loopback that answers from scripts, so that the real `claude` can run with no account. */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { ExecutorReport } from "../../protocol/runs.ts";

type Block = { type: "text"; text: string } | { type: "tool_use"; name: string; input: unknown };

export type Answer =
  | { blocks: Block[]; stopReason?: string; outputTokens?: number }
  | { status: number; errorType: string; message: string; headers?: Record<string, string> }
  | { fault: "hang" | "drop" };

export interface ModelRequest {
  sessionId: string;
  model: string;
  /** The names of the tools on offer. */
  tools: string[];
  system: string;
  /** Every string in the conversation so far, one after another. */
  conversation: string;
  /** Every string after the model's last answer: the prompt, or the tools' results and any steering. */
  latest: string;
  body: RequestBody;
}

interface RequestBody {
  model: string;
  stream?: boolean;
  system?: unknown;
  tools?: { name: string }[];
  messages: { role: string; content: unknown }[];
}

/** A function may hold its answer back, which is how a test acts in the middle of a run. */
export type Step = Answer | ((request: ModelRequest) => Answer | Promise<Answer>);

export const say = (text: string): Answer => ({ blocks: [{ type: "text", text }] });
export const useTool = (name: string, input: unknown, remark?: string): Answer => ({
  blocks: [...(remark ? [{ type: "text" as const, text: remark }] : []), { type: "tool_use", name, input }],
});
export const bash = (command: string, remark?: string) => useTool("Bash", { command }, remark);
/** `path` may be relative to the agent's worktree. */
export const write = (path: string, content: string, remark?: string) =>
  useTool("Write", { file_path: path, content }, remark);
/** The structured report that ends a run. */
export const report = (summary: string, more: Partial<ExecutorReport> = {}) =>
  useTool("StructuredOutput", { outcome: "done", summary, ...more });
export const apiError = (status: number, errorType: string, message: string, headers?: Record<string, string>) =>
  ({ status, errorType, message, headers }) satisfies Answer;
export const hang: Answer = { fault: "hang" };
export const dropConnection: Answer = { fault: "drop" };

export type ScriptedModel = Awaited<ReturnType<typeof startScriptedModel>>;

export async function startScriptedModel() {
  const requests: ModelRequest[] = [];
  const scripts: { matches: (request: ModelRequest) => boolean; steps: Step[]; thereafter?: Step }[] = [];
  const unscripted = apiError(400, "invalid_request_error", "The scripted model has no answer for this request.");

  function nextStep(request: ModelRequest): Step {
    const script = scripts.find((each) => (each.steps.length > 0 || each.thereafter) && each.matches(request));
    return script?.steps.shift() ?? script?.thereafter ?? unscripted;
  }

  const server = createServer(async (incoming, response) => {
    if (incoming.method !== "POST" || incoming.url?.split("?")[0] !== "/v1/messages") {
      response.writeHead(404).end();
      return;
    }
    try {
      const request = describe((await json(incoming)) as RequestBody, incoming.headers["x-claude-code-session-id"]);
      requests.push(request);
      const step = nextStep(request);
      send(response, request, typeof step === "function" ? await step(request) : step);
    } catch (error) {
      if (!incoming.errored) console.error("A step of the scripted model failed:", error);
      response.destroy();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    /**
     * Gives `steps` in order, and then `thereafter` for ever, to requests whose conversation contains `when` (a
     * ticket's title, say; "" matches all). The earliest matching script with an answer left is used.
     */
    script(when: string | ((request: ModelRequest) => boolean), steps: Step[], thereafter?: Step) {
      const matches = typeof when === "string" ? (request: ModelRequest) => request.conversation.includes(when) : when;
      scripts.push({ matches, steps: [...steps], thereafter });
    },
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
}

function describe(body: RequestBody, sessionId: unknown): ModelRequest {
  const lastAnswer = body.messages.findLastIndex(({ role }) => role === "assistant");
  return {
    sessionId: String(sessionId),
    model: body.model,
    tools: body.tools?.map(({ name }) => name) ?? [],
    system: stringsIn(body.system),
    conversation: stringsIn(body.messages),
    latest: stringsIn(body.messages.slice(lastAnswer + 1)),
    body,
  };
}

function stringsIn(value: unknown): string {
  if (typeof value === "string") return value;
  return typeof value === "object" && value !== null ? Object.values(value).map(stringsIn).join("\n") : "";
}

function send(response: ServerResponse, request: ModelRequest, answer: Answer) {
  if ("fault" in answer) {
    if (answer.fault === "drop") response.destroy();
    return;
  }
  if ("status" in answer) {
    response.writeHead(answer.status, { "Content-Type": "application/json", ...answer.headers });
    response.end(JSON.stringify({ type: "error", error: { type: answer.errorType, message: answer.message } }));
    return;
  }

  const content = answer.blocks.map((block) => (block.type === "text" ? block : { ...block, id: newId("toolu") }));
  const stop_reason = answer.stopReason ?? (content.at(-1)?.type === "tool_use" ? "tool_use" : "end_turn");
  const usage = { input_tokens: 1000, output_tokens: answer.outputTokens ?? 100 };
  const message = { id: newId("msg"), type: "message", role: "assistant", model: request.model };
  if (!request.body.stream) {
    response.writeHead(200, { "Content-Type": "application/json" });
    response.end(JSON.stringify({ ...message, content, stop_reason, usage }));
    return;
  }

  const emit = (type: string, fields: object = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  emit("message_start", { message: { ...message, content: [], usage: { ...usage, output_tokens: 0 } } });
  content.forEach((block, index) => {
    const [content_block, delta] =
      block.type === "text"
        ? [
            { type: "text", text: "" },
            { type: "text_delta", text: block.text },
          ]
        : [
            { ...block, input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(block.input) },
          ];
    emit("content_block_start", { index, content_block });
    emit("content_block_delta", { index, delta });
    emit("content_block_stop", { index });
  });
  emit("message_delta", { delta: { stop_reason }, usage: { output_tokens: usage.output_tokens } });
  emit("message_stop");
  response.end();
}

const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll("-", "")}`;
