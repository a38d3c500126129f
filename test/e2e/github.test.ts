import { rm } from "node:fs/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { no } from "../forges/github/answers.ts";
import { TOKEN } from "../forges/github/operations.ts";
import { startStandIn } from "../forges/github/stand-in.ts";
import { button, desktop, eventually, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { createRepository, makeTempDir } from "../support/repository.ts";
import { inspectScreen } from "../support/screen.ts";

describe.skipIf(noBrowser)("GitHub in a browser", () => {
  const dashboard = useDashboard();

  test("a board is connected, told what is missing, given a preview and disconnected", async () => {
    const folder = await makeTempDir();
    const github = await startStandIn((await createRepository(folder)).origin);
    onTestFinished(() => github.close().then(() => rm(folder, { recursive: true })));
    github.meddleOnce("checks/list-for-ref", () => no(403, "Resource not accessible by personal access token"));
    const { api } = dashboard.plane;
    const slug = await dashboard.newBoard();
    const page = await dashboard.visit(`/boards/${slug}/settings/github`);
    async function inspect(name: string) {
      for (const { viewport } of [phone, desktop]) {
        await page.setViewportSize(viewport);
        await inspectScreen(page, `${name}-${viewport.width}`);
      }
    }

    await page.getByLabel("Repository").fill("acme/shop");
    await page.getByLabel("API address").fill(github.connection.apiUrl);
    await page.getByLabel("Sign in with").selectOption("app");
    await page.getByLabel("App ID").fill("7");
    await page.getByLabel("Private key").fill("Not a key");
    await button(page, "Connect and test").click();
    await page.getByText("Paste the whole .pem file").waitFor();
    await inspect("github-connect");

    await page.getByLabel("Sign in with").selectOption("token");
    await page.getByLabel("Token", { exact: true }).fill(TOKEN);
    await button(page, "Connect and test").click();
    await page.getByText("Cannot read check runs").waitFor();
    await button(page, "Show address and secret").click();
    await page.getByText((await api.getGitHubWebhook({ slug })).secret).waitFor();
    await inspect("github");
    await button(page, "Test again").click();
    await page.getByText("Can read check runs").waitFor();

    const preview = async () => (await api.getPolicy({ slug })).preview;
    await page.getByLabel("Where a change's preview is").selectOption("deployments");
    await button(page.getByRole("region", { name: "Previews" }), "Save").click();
    await eventually(preview).toBe("deployments");

    await button(page, "Disconnect").click();
    await button(page.getByRole("dialog"), "Disconnect").click();
    await page.getByText("This board uses plain git").waitFor();
    expect([await preview(), github.faults]).toEqual([null, []]);
  });
});
