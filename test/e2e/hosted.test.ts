import { rm } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startRunner } from "../../runner/runner.ts";
import { button, desktop, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { claudeEnvironment, claudePath } from "../support/claude.ts";
import { createRepository, makeTempDir } from "../support/repository.ts";
import { inspectScreen } from "../support/screen.ts";

// The runner in this process takes itself for an old release. The built Worker does not.
vi.mock("../../package.json", () => ({ default: { version: "0.0.9" } }));

describe.skipIf(noBrowser)("a hosted Signalbox", () => {
  const dashboard = useDashboard();

  test("a runner that is too old ends with the remedy, and the dashboard says the same", async () => {
    const { url, adminToken: token } = dashboard.plane;
    const board = await dashboard.newBoard();
    const home = await makeTempDir();
    onTestFinished(() => rm(home, { recursive: true, force: true }));
    const { dir: repoDir } = await createRepository(join(home, "shop"));
    const env = claudeEnvironment({ home, modelUrl: url });

    const runner = startRunner({
      url,
      token,
      board,
      repoDir,
      stateDir: join(home, "state"),
      name: "attic",
      claudePath,
      env,
    });
    await expect(runner.done).rejects.toThrow(
      /Runner attic is too old.*0\.0\.9.*Update Signalbox on the runner's machine/,
    );

    const page = await dashboard.visit(`/boards/${board}/runners`, phone);
    const card = page.getByRole("article", { name: "attic" });
    await card.getByText("Too old", { exact: true }).waitFor();
    expect(await card.textContent()).toContain("Update Signalbox on the runner's machine");
    expect(await button(card, "Put back in service").count()).toBe(0);
    await inspectScreen(page, "runner-too-old");
  });

  test("the sign-in screen leads to Cloudflare Access, and a refusal there leads back", async () => {
    const page = await dashboard.newPage({ ...desktop, colorScheme: "dark" });
    // Only a deployed Worker has the settings, so this one offers the way and then refuses it.
    await page.route("**/sign-in-methods", (route) => route.fulfill({ json: { accessUrl: "/sign-in/access" } }));
    await page.goto("/");
    const link = page.getByRole("link", { name: "Sign in with Cloudflare Access" });
    await link.waitFor();
    await inspectScreen(page, "sign-in-with-access");

    await link.click();
    await page.getByText("Cloudflare Access is not set up here").waitFor();
    await inspectScreen(page, "access-refused");
    await page.getByRole("link", { name: "Back to sign-in" }).click();
    await link.waitFor();
  });
});
