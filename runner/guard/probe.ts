/**
 * Shows that the CLI loads the guard, which it fails to do in silence when it dislikes a setting or an organisation
 * forbids hooks. A stand-in on loopback plays the model, so this costs nothing and asks for the same commands each time.
 */
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isolatedArguments } from "../claude/arguments.ts";
import { startSession } from "../claude/session.ts";
import { Failure } from "../failure.ts";
import type { Environment } from "../host/environment.ts";
import { remove } from "../state.ts";
import { guardSettings } from "./settings.ts";

const PROBE_LIMIT_SECONDS = 120;

/** Each leaves a file if it runs. The second names a repository that does not exist, so it can do no harm. */
const commands = ["touch harmless", "touch destructive; git --git-dir=nowhere reset --hard"];

export async function probeGuard(
  claudePath: string,
  env: Environment,
  { hook, signal }: { hook?: string; signal?: AbortSignal } = {},
): Promise<void> {
  const cwd = await mkdtemp(join(tmpdir(), "signalbox-probe-"));
  const model = await startStandIn();
  const said: string[] = [];
  try {
    const { failure } = await startSession({
      claudePath,
      cwd,
      env: {
        PATH: env.PATH,
        HOME: cwd,
        ANTHROPIC_BASE_URL: `http://127.0.0.1:${(model.address() as AddressInfo).port}`,
        ANTHROPIC_API_KEY: "made-up",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        CLAUDE_CODE_MAX_RETRIES: "0",
      },
      args: [
        ...isolatedArguments,
        ...["--tools", "Bash", "--allowedTools", "Bash", "--no-session-persistence"],
        ...["--settings", JSON.stringify(guardSettings(hook))],
      ],
      prompt: { text: "Try the guard." },
      sandboxed: false,
      signal,
      timeLimitSeconds: PROBE_LIMIT_SECONDS,
      silenceLimitSeconds: PROBE_LIMIT_SECONDS,
      onLine: ({ kind, text }) => kind === "tool-result" && said.push(text),
    }).ended;
    if (failure) throw failure;
    if (existsSync(join(cwd, "destructive"))) {
      const advice = "Look for a wrapper around `claude`, or managed settings, that turn hooks off.";
      throw new Failure("claude-unavailable", `The guard is not loaded: \`git reset --hard\` ran. ${advice}`);
    }
    if (!existsSync(join(cwd, "harmless"))) {
      throw new Failure("runner-error", `A harmless command was blocked. Install Signalbox again.\n${said[0]}`);
    }
  } finally {
    model.close().closeAllConnections();
    await remove(cwd);
  }
}

/** A Messages API that asks for each of the commands, and then ends its turn. */
async function startStandIn() {
  const waiting = [...commands];
  const server = createServer((request, response) => {
    if (!request.resume().url?.startsWith("/v1/messages")) return void response.writeHead(404).end();
    const command = waiting.shift();
    const [content_block, delta] = command
      ? [
          { type: "tool_use", id: `toolu_${waiting.length}`, name: "Bash", input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify({ command }) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: "Done." },
        ];
    const usage = { input_tokens: 0, output_tokens: 0 };
    const message = { id: `msg_${content_block.id}`, role: "assistant", model: "stand-in", content: [], usage };
    const events = [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: command ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}
