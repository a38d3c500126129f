/** The last few hours: some work under way, and a few things that need a person. */
import type { Request } from "../../protocol/operations.ts";
import { DAY, iso, MINUTE } from "../../protocol/time.ts";
import { transcript } from "../e2e/busy-board.ts";
import type { SampleSite } from "../support/sample-site.ts";
import { addCanaries } from "./monitors.ts";
import type { Past } from "./past.ts";
import { playRunner } from "./played-runner.ts";

type Fields = Partial<Request<"createTicket">>;

const diff = `diff --git a/src/cart/total.ts b/src/cart/total.ts
--- a/src/cart/total.ts
+++ b/src/cart/total.ts
@@ -11,3 +11,3 @@
-const sum = lines.map(price).map(round).reduce(add);
-return sum;
+const sum = lines.map(price).reduce(add);
+return round(sum);
 }
`;
const remark = "@owner Two trails have gaps in the source data. I am leaving them as drawn.";
const forProgrammer = { status: "Todo", assignee: "programmer" };

/** Returns the ticket whose change waits to be merged. */
export async function liveThroughToday(past: Past, site: SampleSite, nowMs: number): Promise<number> {
  const { api } = past;
  const probeUntil = await addCanaries(past, site);
  const minutesAgo = (minutes: number) => probeUntil(nowMs - minutes * MINUTE);
  const add = (slug: string, title: string, fields: Fields = {}) => api.createTicket({ slug, title, ...fields });
  const log = () => transcript(past.now());
  const slug = "storefront";
  const shop = playRunner(past, slug);

  await minutesAgo(150);
  await api.markAllRead({ slug });
  await api.testChannel(await api.createChannel({ type: "webhook", name: "Phone", url: site.pagerUrl }));
  for (const [name, color] of Object.entries({ bug: "#e5484d", checkout: "#3d84f5", speed: "#2fa86b" })) {
    await api.putLabel({ slug, name, color });
  }
  const guests = await add(slug, "Guest checkout", { assignee: "owner", labels: ["checkout"] });
  await add(slug, "Ask for an email address last", { parentId: guests.id, labels: ["checkout"] });
  await add(slug, "Gift cards");
  await add(slug, "Suggest what goes with an item", { priority: "low" });
  await add(slug, "Serve the catalogue from the edge", { labels: ["speed"] });
  const later = { status: "Scheduled", assignee: "programmer" };
  await add(slug, "Take down the sale prices", { ...later, scheduledAt: iso(nowMs + 5 * DAY) });

  await add(slug, "Free shipping over $50", { ...forProgrammer, labels: ["checkout"] });
  const summary = "Is the $50 counted before or after a discount? The ticket fits both.";
  await shop.run("agent", 6, {
    summary,
    report: { outcome: "blocked", summary },
    costUsd: 0.4,
  });

  await minutesAgo(110);
  for (const each of [slug, "invoicer", "habit-tracker"]) await api.updatePolicy({ slug: each, autoMerge: false });
  const { id } = await add("invoicer", "Export the year for the accountant", forProgrammer);
  await playRunner(past, "invoicer").deliver(id, 21, { summary: "Added a CSV export, by tax year.", costUsd: 2.1 });

  await add("podcast-feed", "Publish the transcripts", forProgrammer);
  const why = "Episodes 12 and 19 have no transcript. Should I skip them, or wait?";
  const blocked = { summary: why, report: { outcome: "blocked", summary: why }, costUsd: 0.52 } as const;
  await playRunner(past, "podcast-feed").run("agent", 5, blocked);
  const pause = await add("habit-tracker", "Pause a habit for a holiday", forProgrammer);
  await playRunner(past, "habit-tracker").deliver(pause.id, 11, { summary: "A pause keeps the streak.", costUsd: 1.2 });

  await minutesAgo(48);
  const cent = await add(slug, "Cart total is a cent off", {
    ...{ ...forProgrammer, priority: "high", labels: ["bug", "checkout"] },
    description: "Three items at $0.335 come to **$1.02** in the cart and $1.01 on the invoice.",
    acceptanceCriteria: "- The cart and the invoice agree\n- Stored orders keep their totals",
  });
  await shop.deliver(cent.id, 7, {
    ...{ diff, log: log(), costUsd: 0.84 },
    summary: "The cart now rounds once, after summing.\n\n- Changed `total()`\n- Added 3 tests; all 45 pass",
    review: "The total is rounded once, and the new tests cover three items at $0.335.",
  });

  await minutesAgo(25);
  await api.updateMember({ slug: "docs-site", name: "programmer", profile: { autonomy: "ask" } });
  await add("docs-site", "Rewrite the quick start for version 2", forProgrammer);

  const underWay: [string, string, Fields?][] = [
    [slug, "Discounts are rounded twice", { priority: "critical", labels: ["bug"] }],
    ["trail-maps", "Snap a drawn route to the trail"],
    [slug, "Remember the last delivery address", { labels: ["checkout"] }],
    ["recipe-box", "Make a shopping list from a week's plan"],
  ];
  for (const [index, [board, title, fields]] of underWay.entries()) {
    await minutesAgo(14 - 3 * index);
    const { id } = await add(board, title, { ...forProgrammer, ...fields });
    const lease = await playRunner(past, board).start();
    await api.renewRun({ ...lease, log: log() });
    if (board === "trail-maps") await past.apiFor(lease.token).createComment({ slug: board, id, body: remark });
    if (index === 0) await add(slug, "Show the discount on the receipt", { ...forProgrammer, dependsOn: [id] });
  }
  await add(slug, "Write the returns policy", { status: "Todo", assignee: "owner" });

  const tiles = [
    { slug, name: "orders", title: "Orders today", state: "green", number: 184 },
    { slug, name: "checkout-time", title: "Checkout time", state: "amber", number: 1.8, unit: "s" },
    { slug: "photo-backup", name: "backup", title: "Backed up last night", state: "green", number: 2.1, unit: "GB" },
    { slug: "newsletter", name: "readers", title: "Subscribers", state: "green", number: 3412 },
  ] as const;
  const script = past.apiFor((await api.createToken({ name: "metrics", role: "ingest" })).token);
  for (const tile of tiles) await script.putTile(tile);
  await minutesAgo(0);
  return cent.id;
}
