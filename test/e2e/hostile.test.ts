import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { attachmentPath } from "../../protocol/attachment-links.ts";
import { button, card, eventually, noBrowser, useDashboard } from "../support/browser.ts";

const RUN = "localStorage.ran=1";

/** Another origin, which notes all that is asked of it. */
async function startOutsider() {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { host: `127.0.0.1:${server.address().port}`, asked };
}

describe.skipIf(noBrowser)("hostile text in a browser", () => {
  const dashboard = useDashboard();

  test("from a person or an agent, it runs nothing and loads nothing, even with no security policy", async () => {
    const { api, apiFor, url } = dashboard.plane;
    const [slug, { host, asked }] = await Promise.all([dashboard.newBoard(), startOutsider()]);
    const tag = `<img src="http://${host}/tag" onerror="${RUN}">`;
    await api.createTicket({
      slug,
      title: tag,
      labels: [`<img src=//${host}/label>`],
      assignee: "programmer",
      status: "Todo",
    });
    const { id, fence, token } = await api.claim({ slug, runner: "laptop" });
    const agent = apiFor(token);

    const active = `<script>${RUN}</script><image href="http://${host}/file"/>`;
    const svg = `<svg xmlns="http://www.w3.org/2000/svg">${active}</svg>`;
    const files = { "a.svg": svg, "b.html": active, "svg.png": svg, "html.png": active, "<img src=x>.txt": active };
    const paths = [];
    for (const [name, text] of Object.entries(files)) {
      const attachment = await agent.createAttachment({ slug, id: 1, name, content: Buffer.from(text) });
      paths.push(attachmentPath(slug, attachment.id));
    }

    const hostile = (place: string) =>
      [
        `In the ${place}: **ask** @Programmer about #1, not @stranger or \`#2\`. See [alert 7](/alerts/7).`,
        `<script>${RUN}</script>`,
        `${tag} <iframe src="http://${host}/frame"></iframe> <link rel="stylesheet" href="http://${host}/css">`,
        `[a](javascript:${RUN}) [b](JaVa&#9;ScRiPt:${RUN}) [c](data:text/html,x) <javascript:${RUN}> ![d](data:image/png,x)`,
        `![pixel](http://${host}/pixel) ![bare](//${host}${paths[0]}) ![late][ref] ![up](${paths[0]}/../../../tickets)`,
        `[ref]: http://${host}/reference`,
        paths.map((path) => `![file](${path})`).join(" "),
      ].join("\n\n");
    await api.updateTicket({
      slug,
      id: 1,
      description: hostile("description"),
      acceptanceCriteria: hostile("criteria"),
    });
    await agent.createComment({ slug, id: 1, body: hostile("comment") });
    await agent.putDocument({ slug, id: 1, name: "plan", body: hostile("document") });
    const log = [
      { kind: "text", text: hostile("transcript") },
      { kind: "tool-call", tool: "Bash", toolUseId: "1", text: JSON.stringify({ command: tag }) },
      { kind: "tool-result", toolUseId: "1", text: tag, failed: true },
    ].map((entry, seq) => ({ ...entry, seq, at: new Date().toISOString() }));
    await api.renewRun({ slug, id, fence, log });

    const page = await dashboard.visit(`/boards/${slug}`, { bypassCSP: true });
    const requested = [];
    page.on("request", (request) => request.resourceType() === "image" && requested.push(request.url()));
    await card(page, "InProgress", tag).click();
    await page.getByRole("heading", { name: tag }).waitFor();

    async function inspect(place: string) {
      const text = page.locator(".markdown", { hasText: `In the ${place}` }).first();
      const lastFile = text.getByRole("link", { name: "file" }).last();
      // No upload is a raster image, so each fails to load as one and leaves its name.
      await eventually(async () => {
        // Images load only in view, and a live update may draw the text afresh.
        await lastFile.evaluate((link) => link.scrollIntoView({ block: "center" }));
        return text.locator("img, script, iframe, link").count();
      }).toBe(0);
      expect(await text.innerText()).toContain("<script>");
      expect(await text.locator("strong").innerText()).toBe("ask");
      expect(await text.locator("a").evaluateAll((links) => links.map((link) => link.getAttribute("href")))).toEqual([
        ...[`/boards/${slug}?assignee=programmer`, `/boards/${slug}/tickets/1`, "/alerts/7", `http://${host}/pixel`],
        ...[`//${host}${paths[0]}`, `http://${host}/reference`, `${paths[0]}/../../../tickets`, ...paths],
      ]);
    }
    for (const place of ["description", "criteria", "comment", "transcript"]) await inspect(place);
    await api.completeRun({ slug, id, fence, outcome: "succeeded", summary: hostile("summary") });
    await inspect("summary");
    await button(page, "plan").click();
    await inspect("document");
    expect(requested.filter((address) => ![...paths, "/icon.svg"].includes(address.slice(url.length)))).toEqual([]);
    const policy = (await page.request.get(page.url())).headers()["content-security-policy"];
    expect(policy).toMatch(/script-src 'self';.*img-src 'self';.*frame-ancestors 'none'/);

    for (const path of paths.slice(0, 2)) {
      await Promise.all([page.waitForEvent("download"), page.evaluate((to) => location.assign(to), path)]);
    }
    for (const path of paths.slice(2, 4)) await page.goto(path);
    await page.goto(`/boards/${slug}`);
    expect(await page.evaluate(() => localStorage.ran)).toBeUndefined();
    expect(asked).toEqual([]);
  });
});
