import type { Client } from "../../protocol/client.ts";
import type { Request } from "../../protocol/operations.ts";

export const fixTitle = "Discounted totals have fractions of a cent";
export const renameTitle = "Give the front page a clearer file name";
export const questionTitle = "Add sales tax to the total";

const DAY_MS = 86_400_000;

/** A board in the middle of a week's work. Gives the tickets that the agent is about to take. */
export async function createSampleBoard(api: Client) {
  const { slug } = await api.createBoard({ name: "Corner shop (scripted demo)", slug: "corner-shop" });
  // The watch is short because the sample site deploys at once.
  await api.updatePolicy({ slug, autoMerge: true, autoMergeUnsandboxed: true, autoRevert: true, watchSeconds: 20 });
  const add = (ticket: Omit<Request<"createTicket">, "slug">) => api.createTicket({ slug, ...ticket });
  for (const [name, color] of Object.entries({ bug: "#e5484d", feature: "#3e63dd", docs: "#30a46c" })) {
    await api.putLabel({ slug, name, color });
  }

  await add({ title: "Add up a basket", status: "Done", assignee: "owner", labels: ["feature"] });
  await add({ title: "Take a percentage off", status: "Done", assignee: "owner", labels: ["feature"] });
  await add({ title: "Write the pricing rules down", status: "InProgress", assignee: "owner", labels: ["docs"] });

  const fix = await add({
    title: fixTitle,
    description:
      "15% off one item at 999 gives `849.15`, and the card terminal refuses it.\n\nTotals must be **whole cents**.",
    status: "Todo",
    assignee: "programmer",
    priority: "high",
    labels: ["bug"],
  });
  const rename = await add({
    title: renameTitle,
    description: "`index.html` says nothing. Call it `home.html`.",
    status: "Todo",
    assignee: "programmer",
    dependsOn: [fix.id],
  });
  const question = await add({
    title: questionTitle,
    description: "The total should include sales tax.",
    status: "Todo",
    assignee: "programmer",
    labels: ["feature"],
  });
  await add({
    title: "Print a receipt",
    description: "A line for each item, then the discount, the tax and the total.",
    status: "Todo",
    assignee: "programmer",
    labels: ["feature"],
    dependsOn: [question.id],
  });

  const coupons = await add({
    title: "Coupons",
    description: "Codes that customers type at the till.",
    labels: ["feature"],
  });
  await add({ title: "Refuse an expired coupon", parentId: coupons.id, labels: ["feature"] });
  await add({ title: "Allow one coupon per basket", parentId: coupons.id, priority: "low", labels: ["feature"] });
  await add({
    title: "Try it: move this ticket to Todo",
    description:
      "Resume the board first, if it is halted. A real runner and the real `claude` will take it. The model is scripted, so it only leaves a note.",
    assignee: "programmer",
  });
  await add({
    title: "Take down the winter prices",
    status: "Scheduled",
    assignee: "programmer",
    scheduledAt: new Date(Date.now() + 7 * DAY_MS).toISOString(),
  });
  return { slug, fix, rename, question };
}
