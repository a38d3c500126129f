import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { WebSocketServer } from "ws";
import { PING, PING_SECONDS, PONG } from "../../protocol/socket.ts";
import { openDoorbell } from "../../runner/lease/doorbell.ts";

test("a socket that stops answering pings is replaced, and one that answers is kept", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  let rung = Promise.withResolvers();
  const connection = {
    url: `http://127.0.0.1:${server.address().port}`,
    token: () => "token",
    slug: "board",
    runner: "one",
  };
  const doorbell = openDoorbell(connection, (hint) => rung.resolve(hint));
  onTestFinished(() => {
    doorbell.close();
    server.close();
    vi.useRealTimers();
  });
  const [socket] = await once(server, "connection");
  expect(await rung.promise).toEqual({ type: "work" });
  async function nextPing() {
    vi.advanceTimersByTime(PING_SECONDS * 1000);
    return String((await once(socket, "message"))[0]);
  }

  expect(await nextPing()).toBe(PING);
  rung = Promise.withResolvers();
  for (const text of [PONG, '{"type":"newer"}', '{"type":"renew","runId":"a"}']) socket.send(text);
  expect(await rung.promise).toEqual({ type: "renew", runId: "a" });
  expect(await nextPing()).toBe(PING);

  vi.advanceTimersByTime(PING_SECONDS * 1000);
  expect(doorbell.isUp()).toBe(false);
  await once(server, "connection");
});
