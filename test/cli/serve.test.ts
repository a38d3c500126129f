import { once } from "node:events";
import { readFile, stat } from "node:fs/promises";
import { request } from "node:http";
import { createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { WebSocket } from "ws";
import { createClient } from "../../protocol/client.ts";
import { routes } from "../../protocol/operations.ts";
import { socketPath } from "../../protocol/socket.ts";
import { startProxy } from "../runner/proxy.ts";
import { claudePath } from "../support/claude.ts";
import { createRepository } from "../support/repository.ts";
import { hang } from "../support/scripted-model.ts";
import { descendantsOf, eventually, type Machine, stillRunning, test } from "./command.ts";

async function serve({ signalbox, home }: Machine, ...flags: string[]) {
  const command = signalbox(["serve", "--port", "0", ...flags]);
  const url = await command.printed(/running at (\S+)/);
  const token = (await readFile(join(home, ".signalbox/data/admin-token"), "utf8")).trim();
  return { command, url, token, api: createClient(routes, { url, token }) };
}

test.concurrent("serve prints a link that signs in once, keeps its secret private, and has its folder to itself", async ({
  machine,
}) => {
  const { command, url } = await serve(machine);
  const signIn = (link: string) => createClient(routes, { url }).signIn({ code: new URL(link).hash.slice(1) });

  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  const link = await command.printed(/http\S+#\S+/);
  expect(await signIn(link)).toMatchObject({ name: "owner", role: "admin" });
  await expect(signIn(link)).rejects.toMatchObject({ problem: { status: 401 } });
  expect((await stat(join(machine.home, ".signalbox/data/admin-token"))).mode & 0o777).toBe(0o600);
  expect(await (await fetch(`${url}/any/page`)).text()).toContain("<title>");

  const second = await machine.signalbox(["serve", "--port", "0"]);
  expect(second).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(`data at ${url}`) });

  const fresh = await machine.signalbox(["sign-in"]);
  expect(fresh.stderr).toContain("█");
  expect(await signIn(fresh.stdout)).toMatchObject({ name: "owner" });
});

test.concurrent("kill -9 of serve leaves no workerd, and the next serve has the same boards and secret", async ({
  machine,
}) => {
  const first = await serve(machine);
  await first.api.createBoard({ name: "Kept" });
  const processes = await descendantsOf(first.command.pid);
  expect(processes.map(({ command }) => command).join()).toContain("workerd");

  first.command.kill("SIGKILL");
  await eventually(async () => expect(await stillRunning(processes)).toEqual([]));

  const second = await serve(machine);
  expect(second.token).toBe(first.token);
  expect((await second.api.listBoards({})).items).toMatchObject([{ slug: "kept" }]);

  // And the other way round: the process that holds workerd dies, and serve says so.
  const [host, ...below] = await descendantsOf(second.command.pid);
  process.kill(host.pid, "SIGKILL");
  expect(await second.command).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("process ended") });
  await eventually(async () => expect(await stillRunning(below)).toEqual([]));
});

test.concurrent("serve --repo makes the board and works on it; Ctrl-C hands the run back and leaves no process", async ({
  machine,
}) => {
  await createRepository(machine.folder);
  machine.model.script("", [], hang);
  const { command, api } = await serve(machine, "--repo", "checkout", "--claude", claudePath);
  await command.printed(/Starting a runner/);
  await api.createTicket({ slug: "checkout", title: "Think for ever", status: "Todo", assignee: "programmer" });
  await eventually(() => expect(machine.model.requests).not.toEqual([]));
  const processes = await descendantsOf(command.pid);

  process.kill(-command.pid, "SIGINT");
  expect((await command).exitCode).toBe(0);
  await eventually(async () => expect(await stillRunning(processes)).toEqual([]));

  const again = await serve(machine);
  expect((await again.api.listRuns({ slug: "checkout" })).items).toMatchObject([
    { state: "deferred", reason: "runner-stopped" },
  ]);
});

test.concurrent("serve names a port that is in use, a port that is none, and a folder that is no repository", async ({
  machine,
  onTestFinished,
}) => {
  const { signalbox } = machine;
  const other = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void other.close());
  await once(other, "listening");
  const { port } = other.address();

  for (const [flags, message] of [
    [["--port", String(port)], `Port ${port} is in use`],
    [["--port", "http"], "whole number from 0 to 65535"],
    [["--public-url", "https://example.com/signalbox"], "cannot be served under a path"],
    [["--port", "0", "--repo", "home"], "git repository"],
  ]) {
    expect(await signalbox(["serve", ...flags])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(message),
    });
  }
});

test.concurrent("the first request that serve answers finds its database migrated", async ({ machine }) => {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const token = "an-admin-secret-from-the-environment";
  void machine.signalbox(["serve", "--port", String(port)], { env: { SIGNALBOX_ADMIN_TOKEN: token } });

  const headers = { Authorization: `Bearer ${token}` };
  const first = await eventually(() => fetch(`http://127.0.0.1:${port}/api/v1/boards`, { headers }));
  expect(await first.json()).toEqual({ items: [], nextCursor: null });
});

test.concurrent("behind a proxy, links name the public address, and a session works from there alone", async ({
  machine,
  onTestFinished,
}) => {
  const publicUrl = "https://signalbox.example.com";
  const { command, url, api } = await serve(machine, "--public-url", `${publicUrl}/`);
  const proxy = await startProxy(url);
  onTestFinished(proxy.close);
  const { slug } = await api.createBoard({ name: "Shop" });
  expect(await command.printed(/(http\S+)#\S+/)).toBe(`${publicUrl}/sign-in`);
  expect((await api.preparePingKey({ slug })).url).toContain(`${publicUrl}/ping/`);

  for (const rewritesHost of [false, true]) {
    proxy.rewritesHost = rewritesHost;
    // What a browser at the public address sends, once the proxy has taken TLS off.
    const headers = { Host: new URL(publicUrl).host, Origin: publicUrl, "Content-Type": "application/json" };
    async function send(method: string, path: string, body?: object, more = {}) {
      const sent = request(proxy.url + path, { method, headers: { ...headers, ...more } }).end(JSON.stringify(body));
      const [reply] = await once(sent, "response");
      return { status: reply.statusCode, cookie: reply.headers["set-cookie"]?.[0], body: await text(reply) };
    }

    const link = new URL((await machine.signalbox(["sign-in"])).stdout);
    expect(link.origin).toBe(publicUrl);
    expect((await send("GET", link.pathname)).body).toContain("<title>");
    const { cookie } = await send("POST", `/api/v1${routes.signIn.path}`, { code: link.hash.slice(1) });
    expect(cookie).toMatch(/^__Host-.*Secure/);
    headers.Cookie = cookie.split(";")[0];

    const file = (Origin: string) =>
      send("POST", `/api/v1/boards/${slug}/tickets`, { title: "From a phone" }, { Origin });
    expect([(await file(publicUrl)).status, (await file("https://other.example.com")).status]).toEqual([201, 403]);
    const socket = new WebSocket(proxy.url + socketPath(slug), { headers });
    await once(socket, "open");
    socket.terminate();
  }
});
