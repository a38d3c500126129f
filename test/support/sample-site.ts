import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { Notification } from "../../protocol/channels.ts";

export type SampleSite = Awaited<ReturnType<typeof startSampleSite>>;

const page = (heading: string, action: string) => `<!doctype html><title>Corner shop</title>
<h1>${heading}</h1><form method="post" action="/switch"><button>${action}</button></form>`;

/** A shop on loopback with a button that takes it down, and beside it a pager for a webhook channel to call. */
export async function startSampleSite(onPage?: (notification: Notification) => void) {
  const marker = "The shop is open";
  const pages: Notification[] = [];
  let isUp = true;

  const server = createServer(async (request, response) => {
    const route = `${request.method} ${request.url}`;
    if (route === "POST /pager") {
      const notification = (await json(request)) as Notification;
      pages.push(notification);
      onPage?.(notification);
      response.writeHead(204).end();
    } else if (route === "POST /switch") {
      isUp = !isUp;
      response.writeHead(303, { Location: "/" }).end();
    } else {
      response.writeHead(isUp ? 200 : 503, { "Content-Type": "text/html" });
      response.end(isUp ? page(marker, "Take it down") : page("The shop is down", "Bring it back"));
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;

  return {
    url,
    marker,
    pagerUrl: `${url}pager`,
    pages,
    setUp(up: boolean) {
      isUp = up;
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
