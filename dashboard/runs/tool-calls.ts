import type { LogEntry } from "../../protocol/logs.ts";

export interface Call {
  tool: string;
  /** What it acts on, in one line. */
  subject: string;
  /** The input in full, when it is not an edit. */
  input?: string;
  edit?: { before: string; after: string };
}

const subjectFields = ["command", "pattern", "file_path", "path", "url", "query", "title", "summary", "body", "skill"];

export function describeCall({ tool: name = "Tool", text }: LogEntry): Call {
  const tool = name === "StructuredOutput" ? "Report" : name.replace(/^mcp__(.+?)__/, "$1: ");
  const fields = parseInput(text);
  if (!fields) return { tool, subject: text.slice(0, 200), input: text };

  const field = (key: string) => (typeof fields[key] === "string" ? fields[key] : undefined);
  const key = subjectFields.find((each) => field(each) !== undefined) ?? "";
  const subject = (key.endsWith("path") ? shortPath(field(key) ?? "") : (field(key) ?? "")).slice(0, 200);

  const after = { Edit: field("new_string"), Write: field("content") }[name];
  if (typeof after === "string") return { tool, subject, edit: { before: field("old_string") ?? "", after } };
  return { tool, subject, input: (name === "Bash" && field("command")) || JSON.stringify(fields, null, 2) };
}

/** Null for an input so long that the runner cut it, after which it is no longer JSON. */
function parseInput(text: string): Record<string, unknown> | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** A worktree's own path is long and says nothing. */
const shortPath = (path: string) => path.replace(/^\/.*?\/worktrees\/[^/]+\//, "");

export const endedLines = (text: string) => (text === "" || text.endsWith("\n") ? text : `${text}\n`);

export const signedLines = (sign: string, text: string) =>
  endedLines(text).replace(/[^\n]*\n/g, (line) => `${sign} ${line}`);
