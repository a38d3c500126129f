import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { TestContext } from "vitest";
import { createSlackApi } from "./slack.ts";

/** Slack's Web API on loopback, until the test ends. */
export async function serveSlackApi({ onTestFinished }: Pick<TestContext, "onTestFinished">) {
  const api = createSlackApi();
  const server = createServer(async (request, response) => {
    const init = { method: "POST", headers: request.headers as Record<string, string>, body: await text(request) };
    response.end(await (await api.receive(new Request(`http://slack${request.url}`, init))).text());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { api, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/api` };
}
