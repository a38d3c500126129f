import { describe, test } from "vitest";
import { createIssueRig, postedOn } from "../forges/github/issue-rig.ts";
import { button, desktop, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { inspectScreen } from "../support/screen.ts";

describe.skipIf(noBrowser)("GitHub issues in a browser", () => {
  const dashboard = useDashboard();

  test("they are set up, a stranger's comment is passed on, and an agent's is approved", async (context) => {
    const { slug, issues, github, eventually, ...rig } = await createIssueRig(dashboard.plane, context, {
      enabled: false,
    });
    github.isPrivate = false;
    const page = await dashboard.visit(`/boards/${slug}/settings/github`);
    const settings = page.getByRole("region", { name: "Issues" });
    async function inspect(name: string, part = settings) {
      for (const { viewport } of [phone, desktop]) {
        await page.setViewportSize(viewport);
        await part.scrollIntoViewIfNeeded();
        await inspectScreen(page, `${name}-${viewport.width}`);
      }
    }

    await settings.getByLabel("Only these people").fill("@Writer, maintainer");
    await button(settings, "Save").click();
    await settings.getByText("Saved").waitFor();
    await settings.getByRole("switch").click();
    await eventually(rig.onBoard).toMatchObject({ settings: { enabled: true, allowed: ["writer", "maintainer"] } });
    const { issue, id } = await rig.link();
    await button(settings, "Check now").click();
    await settings.getByText("Issue #101 became ticket #1").waitFor();
    await inspect("github-issues");

    issues.comment(issue, "stranger", "It happens to me too, but only in a private window.");
    await rig.hint(issue);
    await eventually(() => rig.held(id)).toHaveLength(1);
    await page.goto(new URL("/", page.url()).href);
    const inbox = page.getByRole("region", { name: "Inbox" });
    await inbox.getByText("1 comment on GitHub issue #101").waitFor();
    await inspect("github-issue-inbox", inbox);
    await inbox.getByRole("listitem").filter({ hasText: "Held from GitHub" }).getByRole("link").click();
    const agent = rig.apiFor((await rig.take()).token);
    await agent.createComment({ slug, id, body: "I can reproduce it: the basket is kept only in memory." });
    await button(page, "Approve").waitFor();
    await inspect("github-issue-ticket", page.getByRole("region", { name: "GitHub issue" }));
    await button(page, "Pass on to the agent").click();
    await page.getByText("Take up what stranger wrote on GitHub").waitFor();
    await button(page, "Approve").click();
    await eventually(() => postedOn(issue)).toEqual([context.expect.stringContaining("only in memory")]);
  });
});
