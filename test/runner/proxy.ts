import { once } from "node:events";
import { createServer, type IncomingMessage, request } from "node:http";
import { type AddressInfo, connect } from "node:net";
import type { Duplex } from "node:stream";

export type Fault = "refuse" | "lose-reply" | "no-such-route" | undefined;

/** Stands between a client and the control plane, and fails the requests that `fault` picks. */
export async function startProxy(target: string) {
  const sockets = new Set<Duplex>();
  const proxy = {
    url: "",
    target,
    fault: (_path: string): Fault => undefined,
    /** Every request that arrived, passed on or not. */
    seen: [] as { path: string; idempotencyKey: unknown; body: string }[],
    /** Hears each whole reply of the control plane, passed on or not. */
    onReply(_request: { path: string; body: string }, _reply: IncomingMessage, _body: Buffer) {},
    /** Whether the control plane is sent its own address as the host, as nginx does by default. */
    rewritesHost: false,
    /** Ends the connections that are open. */
    cut() {
      server.closeAllConnections();
      for (const socket of sockets) socket.destroy();
    },
    close() {
      server.close();
      proxy.cut();
    },
  };

  const address = () => ({ host: "127.0.0.1", port: Number(new URL(proxy.target).port) });
  const headersOf = ({ headers }: IncomingMessage) =>
    proxy.rewritesHost ? { ...headers, host: new URL(proxy.target).host } : headers;

  const server = createServer((incoming, response) => {
    const { method, url: path = "" } = incoming;
    const headers = headersOf(incoming);
    const record = { path, idempotencyKey: headers["idempotency-key"], body: "" };
    proxy.seen.push(record);
    const fault = proxy.fault(path);
    if (fault === "refuse") return void response.destroy();
    const sentTo = fault === "no-such-route" ? `${path}/absent` : path;
    const onward = request({ ...address(), method, path: sentTo, headers, agent: false }, (reply) => {
      const chunks: Buffer[] = [];
      reply.on("data", (chunk) => chunks.push(chunk)).on("error", () => response.destroy());
      reply.on("end", () => proxy.onReply(record, reply, Buffer.concat(chunks)));
      if (fault === "lose-reply") return void reply.on("end", () => response.destroy());
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers));
    });
    incoming.on("data", (chunk) => (record.body += chunk)).pipe(onward.on("error", () => response.destroy()));
  });

  server.on("upgrade", (incoming, socket) => {
    if (proxy.fault(incoming.url ?? "")) return void socket.destroy();
    const onward = connect(address());
    const headers = Object.entries(headersOf(incoming)).map(([name, value]) => `${name}: ${value}\r\n`);
    onward.write(`GET ${incoming.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
    socket.pipe(onward).pipe(socket);
    for (const end of [socket, onward]) sockets.add(end.on("error", () => [socket.destroy(), onward.destroy()]));
  });

  await once(server.listen(0, "127.0.0.1"), "listening");
  proxy.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return proxy;
}
