/** Other people's programs, and real sockets, on either side of the control plane. */
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { limits } from "../../protocol/limits.ts";
import { findAlertmanager, findNtfy } from "../../scripts/peers.ts";
import { startControlPlane } from "../support/control-plane.ts";

const plane = await startControlPlane();
await plane.api.createBoard({ name: "Shop" });
const { token } = await plane.api.createToken({ name: "prometheus", role: "ingest" });
afterAll(() => plane.stop());

const soon = (read) => expect.poll(read, { timeout: 30_000 });
const alertTitled = async (title) => (await plane.api.listAlerts({})).items.find((alert) => alert.title === title);

async function listen(handler?) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { server, address: `127.0.0.1:${server.address().port}` };
}

async function unusedAddress() {
  const { server, address } = await listen();
  await once(server.close(), "close");
  return address;
}

async function start(program, args, readyUrl) {
  const child = execa(program, args, { reject: false, extendEnv: false, cwd: plane.dataFolder });
  onTestFinished(async () => {
    child.kill();
    await child;
  });
  await soon(async () => (await fetch(readyUrl)).ok).toBe(true);
}

async function saved(name, content) {
  await writeFile(join(plane.dataFolder, name), JSON.stringify(content));
  return join(plane.dataFolder, name);
}

const addAlert = (url, ...args) => execa("amtool", ["alert", "add", `--alertmanager.url=${url}`, ...args]);
const ended = ["--start=2020-01-01T00:00:00Z", "--end=2020-01-02T00:00:00Z"];

test.skipIf(!findAlertmanager())("amtool raises an alert, and ends it", async () => {
  const config = await saved("amtool.yml", { authorization: { credentials: token } });
  const args = [
    `--http.config.file=${config}`,
    "DiskFull",
    "severity=critical",
    "board=shop",
    "--annotation=summary=Disk full",
  ];
  await addAlert(plane.url, ...args);
  expect(await alertTitled("Disk full")).toMatchObject({ state: "firing", severity: "critical", board: "shop" });
  await addAlert(plane.url, ...args, ...ended);
  expect((await alertTitled("Disk full")).state).toBe("resolved");
});

test.skipIf(!findAlertmanager())("Alertmanager's webhook raises an alert, and ends it", async () => {
  const receiver = { url: `${plane.url}/api/v1/alertmanager`, http_config: { authorization: { credentials: token } } };
  const config = await saved("alertmanager.yml", {
    route: { receiver: "signalbox", group_wait: "0s", group_interval: "1s" },
    receivers: [{ name: "signalbox", webhook_configs: [receiver] }],
  });
  const address = await unusedAddress();
  const args = [
    `--config.file=${config}`,
    "--storage.path=am",
    `--web.listen-address=${address}`,
    "--cluster.listen-address=",
  ];
  await start(findAlertmanager(), args, `http://${address}/-/ready`);

  await addAlert(`http://${address}`, "HighLatency", "instance=web-1");
  await soon(() => alertTitled("HighLatency (web-1)")).toMatchObject({ state: "firing", severity: "warning" });
  await addAlert(`http://${address}`, "HighLatency", "instance=web-1", ...ended);
  await soon(() => alertTitled("HighLatency (web-1)")).toMatchObject({ state: "resolved" });
});

test.skipIf(!findNtfy())(
  "the self-test proves the alert path to a real ntfy server, which takes the longest text",
  async () => {
    const address = await unusedAddress();
    await start(findNtfy(), ["serve", `--listen-http=${address}`], `http://${address}/v1/health`);
    const { id } = await plane.api.createChannel({ type: "ntfy", name: "phone", url: `http://${address}/alerts` });
    onTestFinished(() => plane.api.deleteChannel({ id }));
    const published = async (title) => {
      const lines = (await (await fetch(`http://${address}/alerts/json?poll=1`)).text()).split("\n").filter(Boolean);
      return lines.map((line) => JSON.parse(line)).find((message) => message.title === title);
    };

    const { monitor } = await plane.api.startSelfTest({ slug: "shop" });
    await soon(() => published("Self-test: a silent heartbeat was noticed")).toMatchObject({
      priority: 5,
      click: `${plane.url}/boards/shop/monitors/${monitor.id}`,
    });

    await plane.api.raiseAlert({ title: "Größe 🔥 שלום", severity: "critical", body: '界"'.repeat(5000) });
    await soon(() => published("Größe 🔥 שלום")).toMatchObject({
      message: expect.stringMatching(/^critical\n\n[界"]{1000,}…$/),
    });
  },
);

test("a canary tells a closed port, a hung site and an endless page apart", async () => {
  const { server, address } = await listen((request, response) => {
    if (request.url === "/stalled") response.write("Welc");
    if (request.url === "/endless") response.write("Welcome ".repeat(limits.probeBodyBytes / 4));
    if (request.url === "/circle") response.writeHead(302, { Location: "/circle" }).end();
  });
  onTestFinished(() => server.close().closeAllConnections());

  const urls = [await unusedAddress(), ...["hung", "stalled", "circle", "endless"].map((path) => `${address}/${path}`)];
  const canary = { slug: "shop", kind: "canary", name: "Site", severity: "info", timeoutSeconds: 2, failuresToDown: 1 };
  for (const url of urls) await plane.api.createMonitor({ ...canary, url: `http://${url}` });
  await soon(async () => (await plane.api.listMonitors({ slug: "shop" })).items.slice(-5)).toMatchObject([
    { state: "down", reason: "The connection was refused or lost." },
    { state: "down", reason: "No whole answer came within 2 seconds." },
    { state: "down", reason: "No whole answer came within 2 seconds." },
    { state: "down", reason: "It redirects in a circle." },
    { state: "up" },
  ]);
});
