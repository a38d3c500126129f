import type { Page } from "playwright-core";
import { beforeAll, describe, expect, test } from "vitest";
import { button, desktop, eventually, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { inspectScreen } from "../support/screen.ts";

const IPHONE =
  "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1";

describe.skipIf(noBrowser)("people and access in a browser", () => {
  const dashboard = useDashboard();
  beforeAll(async () => {
    const { api } = dashboard.plane;
    for (const name of ["Storefront", "Docs site", "Payroll", "Mobile app", "Newsletter"]) {
      await api.createBoard({ name });
    }
    await api.createInvitation({ name: "accountant", displayName: "Accountant", role: "viewer", boards: ["payroll"] });
  });

  test.for([
    [1440, "designer"],
    [390, "translator"],
  ] as const)(
    "at %i px, someone is invited, loses a board and is signed out",
    { timeout: 400_000 },
    async ([width, name]) => {
      const size = width === 390 ? phone : desktop;
      async function inspect(page: Page, screen: string) {
        for (const colorScheme of ["dark", "light"] as const) {
          await page.emulateMedia({ colorScheme });
          await inspectScreen(page, `${screen}-${width}-${colorScheme}`);
        }
      }

      const admin = await dashboard.visit("/workspace/people", size);
      const open = (link: string) => admin.getByRole("link", { name: link, exact: true }).click();
      const shownLink = () => admin.getByRole("dialog").locator(".command code").innerText();
      await button(admin, "Invite").click();
      await admin.getByLabel("Name", { exact: true }).fill("owner");
      await admin.getByLabel("Email").fill(`${name}@example.com`);
      await admin.getByLabel("Boards", { exact: true }).selectOption("chosen");
      for (const board of ["Storefront", "Docs site"]) await admin.getByLabel(board).check();
      await button(admin, "Make the link").click();
      await admin.getByRole("alert").getByText("There is already a person called owner").waitFor();
      await inspect(admin, "invite");
      await admin.getByLabel("Name", { exact: true }).fill(name);
      await button(admin, "Make the link").click();
      const firstLink = await shownLink();
      await button(admin, "Close").click();
      await button(admin, `Resend to ${name}`).click();
      const link = await shownLink();
      await button(admin, "Close").click();

      const guest = await dashboard.newPage({ ...size, userAgent: IPHONE });
      await guest.goto(firstLink);
      await button(guest, "Accept the invitation").click();
      await guest.getByText("has been used, replaced or revoked").waitFor();
      await guest.goto(link);
      await eventually(() => guest.locator(".notice").count()).toBe(0);
      await inspect(guest, "invited");
      await button(guest, "Accept the invitation").click();
      await guest.waitForURL("/");

      const refused: string[] = [];
      guest.on("response", (response) => response.status() === 403 && refused.push(response.url()));
      for (const path of ["/", "/alerts/silences", "/workspace/devices", "/boards/docs-site"]) {
        await guest.goto(path);
        await guest.getByRole("heading").first().waitFor({ state: "attached" });
        await eventually(() => guest.locator(".loading").count()).toBe(0);
        expect(await guest.locator("body").innerText()).not.toMatch(/payroll|halt all/i);
      }
      expect(refused).toEqual([]);

      async function edit(change: () => Promise<unknown>) {
        await button(admin, `Edit ${name}`).click();
        await change();
        await button(admin, "Save").click();
        await admin.getByRole("dialog").waitFor({ state: "detached" });
      }
      await admin.reload();
      await button(guest, "New ticket").waitFor();
      const reconnected = guest.waitForEvent("websocket");
      await edit(() => admin.getByLabel("Role").selectOption("viewer"));
      await button(guest, "New ticket").waitFor({ state: "detached" });
      await reconnected;
      await edit(() => admin.getByLabel("Docs site").uncheck());
      await guest.getByText("You have no access to “docs-site”").waitFor();
      await admin.getByText(`Viewer on storefront · ${name}@example.com`).waitFor();
      await inspect(admin, "people");

      await open("Devices");
      await admin.getByText("This device").waitFor();
      await open("People");
      await open(`Devices of ${name}`);
      await admin.getByText("Safari on iPhone").waitFor();
      await inspect(admin, "devices");
      await button(admin, "Sign out Safari on iPhone").click();
      await admin.getByText(`${name} is signed in nowhere`).waitFor();
      await guest.reload();
      await guest.getByRole("heading", { name: "Sign in to Signalbox" }).waitFor();

      await open("Audit log");
      await admin.getByText(`changed a person: ${name}, now viewer`).first().click();
      await inspect(admin, "audit");
      await admin.getByLabel("Who").selectOption(name);
      await admin.reload();
      await eventually(() => admin.locator(".audit > li").allInnerTexts()).toEqual([
        expect.stringContaining(`${name} signed in with Safari on iPhone, invited by owner`),
      ]);

      await admin.goto("/boards/storefront/settings/members");
      await button(admin, `Add ${name}`).click();
      await button(admin, `Remove ${name}`).waitFor();
    },
  );

  test.for([
    [1440, "manager"],
    [390, "deputy"],
  ] as const)(
    "at %i px, whoever removes or demotes an admin learns what became of their tokens",
    async ([width, name]) => {
      const { api, follow } = dashboard.plane;
      const theirs = await follow(await api.createInvitation({ name, role: "admin" }));
      await theirs.createToken({ name: "Weekly report", role: "viewer" });
      await theirs.createToken({ name: `Laptop of ${name}`, role: "runner", board: await dashboard.newBoard() });
      await theirs.createInvitation({ name: `${name}-friend`, role: "editor" });

      const page = await dashboard.visit("/workspace/people", width === 390 ? phone : desktop);
      await button(page, `${width === 390 ? "Edit" : "Remove"} ${name}`).click();
      if (width === 390) await page.getByLabel("Role").selectOption("editor");
      await button(page, width === 390 ? "Save" : "Remove").click();
      const outcome = page.getByRole("dialog", { name: `What ${name} had made` });
      expect(await outcome.innerText()).toMatch(
        new RegExp(`Revoked tokens: Weekly report.*${name}-friend.*Still working.*Laptop of ${name}`, "s"),
      );
      await inspectScreen(page, `departure-${width}`);

      await outcome.getByRole("link", { name: "Tokens" }).click();
      await page
        .getByRole("listitem")
        .filter({ hasText: `Laptop of ${name}` })
        .getByText(`${name} is no longer an admin`)
        .waitFor();
      await inspectScreen(page, `orphaned-token-${width}`);
    },
  );
});
