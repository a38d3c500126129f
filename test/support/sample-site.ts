import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { Notification } from "../../protocol/channels.ts";
import { git } from "./repository.ts";

export type SampleSite = Awaited<ReturnType<typeof startSampleSite>>;

const toggle = (action: string) => `<form method="post" action="/switch"><button>${action}</button></form>`;
const page = (heading: string, action: string) => `<!doctype html><title>Corner shop</title>
<h1>${heading}</h1>${toggle(action)}`;

/** The front page on a repository's default branch, which is as if every push were deployed at once. */
async function deployedPage(repository: string): Promise<[status: number, html: string]> {
  const [revision, path] = [await git(repository, "rev-parse", "--short=7", "main"), "public/index.html"];
  if (!(await git(repository, "ls-tree", revision, path))) return [404, "Not found"];
  const html = await git(repository, "show", `${revision}:${path}`);
  return [200, `${html}\n${toggle("Take it down")}<footer>Revision ${revision}</footer>`];
}

/** A shop on loopback with a button that takes it down, and beside it a pager for a webhook channel to call. */
export async function startSampleSite(onPage?: (notification: Notification) => void, repository?: string) {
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
    } else if (repository && isUp) {
      const [status, html] = await deployedPage(repository);
      response.writeHead(status, { "Content-Type": "text/html" }).end(html);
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
