import type { Line } from "../lease/transcript.ts";
import type { Block, Event } from "./events.ts";

/** What an event adds to the transcript. */
export function linesOf(event: Event): Line[] {
  if (event.type === "assistant") {
    return event.message.content.flatMap((block) => fromModel(block, event.error ? "error" : "text"));
  }
  if (event.type === "user") {
    return typeof event.message.content === "string" ? [] : event.message.content.flatMap(fromTool);
  }
  if (event.type !== "system") return [];

  const notice = (text: string): Line[] => [{ kind: "notice", text }];
  switch (event.subtype) {
    case "init":
      return event.mcp_servers
        .filter(({ status }) => !isUsable(status))
        .flatMap(({ name, status }) => notice(`The MCP server "${name}" is not available (${status}).`));
    case "api_retry":
      return notice(
        `The Claude API failed (${event.error_status ?? "no answer"}, ${event.error}). Retry ${event.attempt}.`,
      );
    case "model_fallback":
      return notice(`Switched to ${event.fallback_model ?? "a fallback model"}.`);
    case "compact_boundary":
      return notice("The conversation was summarised to make room.");
  }
}

export const isUsable = (serverStatus: string) => serverStatus === "connected" || serverStatus === "pending";

function fromModel(block: Block, kind: "text" | "error"): Line[] {
  if (block.type === "tool_use") {
    return [{ kind: "tool-call", text: JSON.stringify(block.input ?? {}), tool: block.name, toolUseId: block.id }];
  }
  if (block.thinking) return [{ kind: "thinking", text: block.thinking }];
  return block.text ? [{ kind, text: block.text }] : [];
}

function fromTool({ type, content, tool_use_id, is_error }: Block): Line[] {
  if (type !== "tool_result") return [];
  const text = Array.isArray(content) ? content.map((part) => part.text ?? `[${part.type}]`).join("\n") : content;
  return [{ kind: "tool-result", text: text ?? "", toolUseId: tool_use_id, failed: is_error ?? false }];
}
