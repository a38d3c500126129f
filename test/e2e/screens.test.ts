import { afterAll, beforeAll, describe, test } from "vitest";
import { button, desktop, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { type SampleSite, startSampleSite } from "../support/sample-site.ts";
import { inspectScreen } from "../support/screen.ts";
import { fillBusyBoard } from "./busy-board.ts";
import { fillBusyMonitors } from "./busy-monitors.ts";

const board = "/boards/storefront";

/** Each screen's address, the text that shows that it has loaded, and a button to press first. */
const screens: Record<string, [path: string, loaded: string, press?: string]> = {
  home: ["/", "Checkout is down"],
  kanban: [board, "Waiting for #3"],
  "new-ticket": [board, "Create ticket", "New ticket"],
  "ticket-review": [`${board}/tickets/1`, "finished, with the summary above"],
  "ticket-failed": [`${board}/tickets/2`, "The run ended because"],
  "ticket-running": [`${board}/tickets/3`, "Steered:"],
  monitors: [`${board}/monitors`, "Weekly sales report"],
  "new-canary": [`${board}/monitors`, "Header checks", "New canary"],
  canary: [`${board}/monitors/1`, "Open alert"],
  heartbeat: [`${board}/monitors/3`, "cold storage"],
  "edit-heartbeat": [`${board}/monitors/3`, "Next: ", "Edit"],
  runners: [`${board}/runners`, "bubblewrap"],
  general: [`${board}/settings`, "Delete this board"],
  members: [`${board}/settings/members`, "@reviewer"],
  profile: [`${board}/settings/members`, "Allowed tools", "Edit programmer"],
  policy: [`${board}/settings/policy`, "Runs per day"],
  columns: [`${board}/settings/columns`, "role: review"],
  labels: [`${board}/settings/labels`, "checkout"],
  "new-device": ["/workspace/devices", "It works once", "Add a device"],
  tokens: ["/workspace/tokens", "never used"],
  audit: ["/workspace/audit", "created a board"],
  "sign-in": ["/sign-in", "There are no passwords"],
};

/** With a folder to save pictures in, each width is seen in both themes. */
const looks = [
  [390, "dark"],
  [1440, "light"],
  ...(process.env.SCREENSHOTS
    ? ([
        [390, "light"],
        [1440, "dark"],
      ] as const)
    : []),
] as const;

describe.skipIf(noBrowser)("every screen", () => {
  const dashboard = useDashboard();
  let site: SampleSite;
  afterAll(() => site.close());
  beforeAll(async () => {
    site = await startSampleSite();
    const slug = await fillBusyBoard(dashboard.plane);
    await fillBusyMonitors(dashboard.plane, slug, site);
    await dashboard.plane.api.createBoard({ name: "Docs site" });
    await dashboard.plane.api.createToken({ name: "workshop", role: "runner", board: slug });
  });

  test.for(looks)("at %i px, %s, fits and has no serious axe finding", { timeout: 300_000 }, async ([width, theme]) => {
    const page = await dashboard.visit("/", { ...(width === 390 ? phone : desktop), colorScheme: theme });
    for (const [name, [path, loaded, press]] of Object.entries(screens)) {
      await page.evaluate((address) => history.pushState(null, "", address), path);
      if (press) await button(page, press).click();
      await page.getByText(loaded).filter({ visible: true }).first().waitFor();
      await inspectScreen(page, `${name}-${width}-${theme}`);
      if (press) await button(page, "Close").click();
    }
  });
});
