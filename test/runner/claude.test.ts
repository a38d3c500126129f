import { rm } from "node:fs/promises";
import { expect, onTestFinished, test } from "vitest";
import { whyFailed } from "../../runner/claude/outcome.ts";
import { probeClaude } from "../../runner/claude/probe.ts";
import { claudeEnvironment, claudePath } from "../support/claude.ts";
import { makeTempDir } from "../support/repository.ts";
import { type Answer, apiError, dropConnection, say, startScriptedModel } from "../support/scripted-model.ts";

async function probe(answer: Answer, { env = {}, sandboxed = false } = {}) {
  const [home, model] = await Promise.all([makeTempDir(), startScriptedModel()]);
  onTestFinished(async () => {
    await model.close();
    await rm(home, { recursive: true });
  });
  model.script("", [], answer);
  return probeClaude({ claudePath, sandboxed, env: { ...claudeEnvironment({ home, modelUrl: model.url }), ...env } });
}

test("a working login gives the call's cost", async () => {
  const { costUsd, subscription } = await probe(say("ready"), { sandboxed: true });
  expect(costUsd).toBeGreaterThan(0);
  expect(subscription).toBe(false);
});

test.for([
  ["overloaded", apiError(529, "overloaded_error", "Overloaded")],
  ["bad-login", apiError(401, "authentication_error", "invalid x-api-key")],
  ["bad-model", apiError(404, "not_found_error", "model: nonesuch")],
  ["bad-request", apiError(400, "invalid_request_error", "max_tokens: too large")],
  ["prompt-too-long", apiError(400, "invalid_request_error", "prompt is too long: 2000000 tokens > 1000000 maximum")],
  ["connection-lost", dropConnection],
  ["refused", { ...say("No."), stopReason: "refusal" }],
] as const)("the CLI's failure is named %s", async ([reason, answer]) => {
  await expect(probe(answer)).rejects.toMatchObject({ reason });
});

test("no login at all is named bad-login", async () => {
  await expect(probe(say("ready"), { env: { ANTHROPIC_API_KEY: undefined } })).rejects.toMatchObject({
    reason: "bad-login",
    message: expect.stringContaining("Not logged in"),
  });
});

test.runIf(process.platform === "linux")("a sandbox that cannot start is named, and never skipped", async () => {
  await expect(probe(say("ready"), { env: { PATH: "/nonexistent" }, sandboxed: true })).rejects.toMatchObject({
    reason: "sandbox-unavailable",
  });
});

test("a usage limit carries its reset time, if one is given", () => {
  const now = Date.parse("2030-01-01T00:00Z");
  const resetOf = (text: string, resetsAtSeconds: number | null = null) => {
    const result = { type: "result", subtype: "success", is_error: true, api_error_status: 429, result: text } as const;
    const limit = resetsAtSeconds ? { resetsAtSeconds } : null;
    const failure = whyFailed({ result, limit, apiError: "rate_limit", exit: "", started: true });
    return failure?.retryAt?.toISOString() ?? failure?.reason;
  };
  expect(resetOf("You've hit your weekly limit", now / 1000 + 7 * 86_400)).toBe("2030-01-08T00:00:00.000Z");
  expect(resetOf("You've hit your session limit")).toBe("usage-limit");
  expect(
    resetOf("You have reached your specified API usage limits. You will regain access on 2030-02-01 at 00:00 UTC."),
  ).toBe("2030-02-01T00:00:00.000Z");
  expect(resetOf("Request rejected (429)")).toBe("rate-limited");
});
