import { describe, expect, test } from "vitest";
import { button, eventually, noBrowser, useDashboard } from "../support/browser.ts";

describe.skipIf(noBrowser)("access and settings in a browser", () => {
  const dashboard = useDashboard();

  test("a sign-in link works once, can be pasted on a deep link, and signing out ends the session", async () => {
    const slug = await dashboard.newBoard();
    const { url } = await dashboard.plane.api.createSignInLink({});
    const page = await dashboard.newPage();
    await page.goto(`/boards/${slug}/runners`);
    await page.getByLabel("Sign-in link").fill(` ${url} `);
    await button(page, "Sign in").click();
    await page.getByRole("heading", { name: "Attach a runner" }).waitFor();

    await button(page, "Sign out").click();
    await page.waitForURL("/sign-in");
    await page.goto(url);
    await page.locator(".notice").waitFor();
    expect(await page.locator(".notice").innerText()).toMatch(/used|expired/);
    expect(page.url()).not.toContain("#");
    expect(await page.evaluate(async () => (await fetch("/api/v1/me")).status)).toBe(401);
  });

  test("a board is made, set up, halted, resumed and deleted, with refusals shown by their field", async () => {
    const { api } = dashboard.plane;
    const slug = "garden";
    const page = await dashboard.visit("/");
    const open = (name: string) => page.getByRole("link", { name, exact: true }).click();
    await button(page, "New board").click();
    await page.getByLabel("Name", { exact: true }).fill("Garden");
    await button(page, "Create board").click();
    await open("Settings");

    await open("Policy");
    await page.getByLabel("Budget per day").fill("");
    await page.getByLabel("Attempts per job").fill("99");
    await button(page, "Save").click();
    await page.locator(".field", { hasText: "Attempts per job" }).getByRole("alert").getByText("20").waitFor();
    await page.getByLabel("Attempts per job").fill("5");
    await page.getByLabel("Merge automatically").check();
    await page.getByLabel("Protected paths").fill(" infra \n\n**/*.sql");
    await button(page, "Save").click();
    await page.getByText("Saved").waitFor();
    expect(await api.getPolicy({ slug })).toMatchObject({
      maxAttempts: 5,
      dailyBudgetUsd: null,
      autoMerge: true,
      autoRevert: false,
      requireReview: true,
      protectedPaths: ["infra", "**/*.sql"],
    });

    await open("Members");
    await button(page, "Edit programmer").click();
    await page.getByLabel("Model", { exact: true }).fill("opus");
    await page.getByLabel("Allowed tools").fill("Read\n\n Bash(npm test) \n");
    await button(page, "Save").click();
    await page.getByText("Agent · opus").waitFor();
    const programmer = (await api.listMembers({ slug })).items.find(({ name }) => name === "programmer");
    expect(programmer?.profile?.allowedTools).toEqual(["Read", "Bash(npm test)"]);
    await button(page, "Notebook of programmer").click();
    await button(page, "Edit").click();
    await page.getByLabel("Notes").fill("Use tabs.");
    await button(page, "Save").click();
    await page.getByText("Last written by owner").waitFor();
    expect(await api.getNotebook({ slug, name: "programmer" })).toMatchObject({ body: "Use tabs." });
    await button(page, "Close").click();

    await open("Columns");
    await button(page, "Add column").click();
    await page.getByLabel("Name").fill("Icebox");
    await button(page, "Save").click();
    await button(page, "Move Icebox earlier").click();
    await eventually(async () => (await api.getBoard({ slug })).columns.at(-2)?.name).toBe("Icebox");

    await api.createTicket({ slug, title: "Weed the beds", labels: ["chor"] });
    await open("Labels");
    await button(page, "Edit chor").click();
    await page.getByLabel("Name").fill("chore");
    await button(page, "Save").click();
    await button(page, "Edit chore").waitFor();
    expect((await api.getTicket({ slug, id: 1 })).labels).toEqual(["chore"]);

    await button(page, "Halt").click();
    await page.getByLabel("Reason").fill("Release freeze");
    await page.keyboard.press("Enter");
    await page.getByText("Release freeze.").waitFor();
    await button(page, "Resume").click();
    await eventually(async () => (await api.getBoard({ slug })).halts).toEqual([]);

    await open("General");
    await button(page, "Delete board").click();
    await page.getByLabel("Type garden to confirm").fill(slug);
    await button(page, "Delete for good").click();
    await page.waitForURL("/");
    await expect(api.getBoard({ slug })).rejects.toMatchObject({ problem: { status: 404 } });
  });

  test("a token made in the dashboard works until it is revoked there, and the audit log says so", async () => {
    const page = await dashboard.visit("/workspace/tokens");
    await button(page, "New token").click();
    await page.getByLabel("Name").fill("nightly");
    await page.getByLabel("Role").selectOption("viewer");
    await button(page, "Create token").click();
    const script = dashboard.plane.apiFor(await page.getByRole("dialog").locator("code").innerText());
    expect(await script.getMe({})).toMatchObject({ role: "viewer" });

    await button(page, "Close").click();
    await button(page, "Revoke nightly").click();
    await button(page, "Revoke").click();
    await eventually(() => script.getMe({}).catch((refusal) => refusal.problem.status)).toBe(401);
    await page.getByRole("link", { name: "Audit log" }).click();
    await page.getByText("owner revoked a token: nightly").waitFor();
  });
});
