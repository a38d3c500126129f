import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";

const page = (body: string) => `<!doctype html><meta name="viewport" content="width=device-width"><title>Shop</title>
<style>button { min-height: 44px }</style><h1>Shop</h1>${body}`;

const basket = `<button onclick="basket.textContent = '1 item'">Add to basket</button><p id="basket">Empty</p>`;

const pages: Record<string, string> = {
  "/": page(
    `${basket}<a href="/help">Help</a><div style="overflow: auto"><p style="width: 900px">A wide table</p></div>`,
  ),
  "/help": page(`<button onclick="alert('Soon')">Ask us</button>`),
  "/faulty": page(`${basket}<p id="banner" style="width: 600px">Sale</p>
    <button aria-label="Close" style="min-height: 0; height: 12px; width: 12px; padding: 0"></button>
    <style>@media (max-width: 500px) { #veil { position: fixed; inset: 0 } }</style><div id="veil"></div>
    <script>console.error("No prices"); startShop()</script>`),
  // Hidden at one size and stalled at the other, as a tab in the background is.
  "/unseen": page(`${basket}<script>
    if (innerWidth < 500) Object.defineProperty(document, "visibilityState", { value: "hidden" });
    else requestAnimationFrame = () => 0;
  </script>`),
};

async function listen(answer: RequestListener) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** A page for each thing that a page check looks for. `/away` leads to a second site, and `/<commit>/` is a preview. */
export async function startFaultySite() {
  const strayed: string[] = [];
  const other = await listen(({ url = "" }, response) => {
    strayed.push(url);
    response.writeHead(200, { "Content-Type": "text/html" }).end(page("Sign in"));
  });
  const site = await listen(({ url = "" }, response) => {
    if (url === "/away") response.writeHead(302, { Location: other.url }).end();
    else if (/^\/\w{40}\/$/.test(url))
      response.writeHead(200, { "Content-Type": "text/html" }).end(page(`${basket}<!-- ${url} -->`));
    else if (url === "/moved") response.writeHead(302, { Location: "/" }).end();
    else
      response.writeHead(pages[url] ? 200 : 404, { "Content-Type": "text/html" }).end(pages[url] ?? page("Not found"));
  });
  return {
    url: site.url,
    otherUrl: other.url,
    strayed,
    close() {
      site.close();
      other.close();
    },
  };
}
