import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { startRunner } from "../../runner/runner.ts";
import { button, card, column, eventually, noBrowser, useDashboard } from "../support/browser.ts";
import { claudeEnvironment, claudePath } from "../support/claude.ts";
import { createRepository, git, makeTempDir } from "../support/repository.ts";
import { bash, hang, report, startScriptedModel, write } from "../support/scripted-model.ts";

describe.skipIf(noBrowser)("a browser, a runner and the claude CLI", () => {
  const dashboard = useDashboard();

  async function boardWithRunner() {
    const { api, url } = dashboard.plane;
    const slug = await dashboard.newBoard();
    await api.updatePolicy({ slug, requireReview: false });
    const folder = await makeTempDir();
    const home = join(folder, "home");
    await mkdir(home);
    const repository = await createRepository(folder);
    const model = await startScriptedModel();
    const { token } = await api.createToken({ name: "runner", role: "runner", board: slug });
    const runner = startRunner({
      url,
      token,
      board: slug,
      repoDir: repository.dir,
      stateDir: join(folder, "state"),
      claudePath,
      env: claudeEnvironment({ home, modelUrl: model.url }),
    });
    onTestFinished(async () => {
      await runner.stop();
      await model.close();
      await rm(folder, { recursive: true, force: true });
    });
    await runner.ready;
    return { slug, model, repository };
  }

  test("a ticket dragged to Todo streams its run and lands in Review with a branch, a summary and a cost", async () => {
    const { slug, model, repository } = await boardWithRunner();
    const watched = Promise.withResolvers<void>();
    model.script("Add a greeting", [
      write("greeting.txt", "Good morning\n", "I will write the greeting first."),
      () => watched.promise.then(() => report("Added the greeting file.")),
    ]);

    const page = await dashboard.visit(`/boards/${slug}`);
    await button(page, "New ticket").click();
    await page.getByLabel("Title").fill("Add a greeting");
    await page.getByLabel("Description").fill("Put it in `greeting.txt`.");
    await page.getByLabel("Assignee", { exact: true }).selectOption("programmer");
    await button(page, "Create ticket").click();
    await card(page, "Backlog", "Add a greeting").dragTo(column(page, "Todo"));
    await card(page, "InProgress", "Add a greeting").click();

    const transcript = page.getByRole("log", { name: "Transcript" });
    await transcript.getByText("I will write the greeting first.").waitFor();
    expect(await transcript.getByRole("insertion").innerText()).toContain("+ Good morning");
    watched.resolve();

    const run = page.getByRole("article", { name: "Run of programmer" });
    await run.getByText("Succeeded").waitFor();
    await page.getByText("finished, with the summary above").waitFor();
    expect(await page.getByRole("paragraph").filter({ hasText: "Added the greeting file." }).count()).toBe(1);
    const stored = (await dashboard.plane.api.listRuns({ slug })).items.find(({ agent }) => agent === "programmer");
    expect(stored?.costUsd).toBeGreaterThan(0.005);
    expect(await run.innerText()).toContain(`$${stored?.costUsd?.toFixed(2)}`);
    expect(await run.innerText()).toMatch(/signalbox\/1[\s\S]*1 file \+1 −0/);
    expect(await git(repository.origin, "show", "signalbox/1:greeting.txt")).toBe("Good morning");

    await button(page, "Close").click();
    await card(page, "Review", "Add a greeting").waitFor();
  });

  test("a live run can be steered, stopped and retried from its ticket", async () => {
    const { slug, model } = await boardWithRunner();
    const steered = (request: { conversation: string }) => request.conversation.includes("Use tabs");
    model.script(steered, [hang, report("Done, with tabs.")]);
    model.script("Reformat", [], bash("sleep 0.3", "Still looking."));
    await dashboard.plane.api.createTicket({ slug, title: "Reformat", assignee: "programmer", status: "Todo" });

    const page = await dashboard.visit(`/boards/${slug}/tickets/1`);
    await page.getByRole("log").getByText("Still looking.").first().waitFor();
    await page.getByText("Steers programmer's live run.").waitFor();
    await page.getByLabel("Comment").fill("Use tabs");
    await button(page, "Steer").click();
    await eventually(() => model.requests.some(steered)).toBe(true);
    await page.getByRole("log").getByText("Use tabs").waitFor();

    await button(page, "Stop").click();
    await page.getByRole("article").getByText("Stopped", { exact: true }).waitFor();
    await eventually(() => page.getByLabel("Status").inputValue()).toBe("Blocked");
    await page.getByText("Starts programmer on this ticket.").waitFor();

    await button(page, "Retry").click();
    await page.getByRole("article").getByRole("paragraph").getByText("Done, with tabs.").waitFor();
    await eventually(() => page.getByLabel("Status").inputValue()).toBe("Review");
  });
});
