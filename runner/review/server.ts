/** Serves a reviewer's tools over MCP, on loopback, to the one run that holds its token. */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { type CallToolResult, createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import type * as z from "zod";
import manifest from "../../package.json" with { type: "json" };
import { REVIEW_SERVER } from "../claude/arguments.ts";
import { Failure } from "../failure.ts";
import type { AgentRun } from "../lease/run.ts";

/** The CLI prints nothing while a tool works, so a call must end before the silence limit would end the run. */
const SHARE_OF_SILENCE = 0.9;

export interface Tool<Input = unknown> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  /** What it throws reaches the model as the call's error. */
  call(input: Input, signal: AbortSignal): Promise<CallToolResult["content"]>;
}

export async function serveTools({ lease, secrets, signal }: AgentRun, tools: Tool[]) {
  const silenceMs = lease.brief.profile.silenceLimitSeconds * 1000;
  const closing = new AbortController();
  const token = randomUUID();
  secrets.add([token]);

  // One at a time, since each may start a browser or a whole test suite.
  let idle: Promise<unknown> = Promise.resolve();
  async function call(tool: Tool, input: unknown): Promise<CallToolResult> {
    const limitMs = Math.floor(silenceMs * SHARE_OF_SILENCE);
    const timeLimit = AbortSignal.timeout(limitMs);
    const done = idle.then(() => tool.call(input, AbortSignal.any([signal, closing.signal, timeLimit])));
    idle = Promise.allSettled([done]);
    try {
      return { content: await done };
    } catch (error) {
      throw timeLimit.aborted ? new Failure("time-limit", `Stopped after ${limitMs / 1000} s, with no result.`) : error;
    }
  }

  const mcp = createMcpHandler(() => {
    const server = new McpServer({ name: REVIEW_SERVER, version: manifest.version });
    for (const tool of tools) {
      server.registerTool(tool.name, { description: tool.description, inputSchema: tool.input }, (input) =>
        call(tool, input),
      );
    }
    return server;
  });
  const http = createServer((request, response) => {
    if (request.headers.authorization !== `Bearer ${token}`) response.writeHead(401).end();
    else relay(request, response, mcp.fetch).catch(() => response.destroy());
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}/`;

  return {
    /** For the CLI's MCP configuration. */
    entry: {
      [REVIEW_SERVER]: { type: "http", url, headers: { Authorization: `Bearer ${token}` }, timeout: silenceMs },
    },
    /** Resolves once no tool has a process or a folder left. */
    async close() {
      closing.abort();
      http.close().closeAllConnections();
      await idle;
    },
  };
}

async function relay(
  request: IncomingMessage,
  response: ServerResponse,
  answer: (request: Request) => Promise<Response>,
) {
  const { method, headers } = request;
  const body = method === "POST" ? await buffer(request) : undefined;
  const fields = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]);
  const reply = await answer(new Request("http://127.0.0.1/", { method, headers: fields, body }));
  response.writeHead(reply.status, Object.fromEntries(reply.headers));
  await pipeline(reply.body ?? [], response);
}
