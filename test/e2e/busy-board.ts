import { readFileSync } from "node:fs";
import type { LogEntry } from "../../protocol/logs.ts";
import type { Request } from "../../protocol/operations.ts";
import type { ControlPlane } from "../support/control-plane.ts";

const call = (tool: string, toolUseId: string, input: object) => ({
  kind: "tool-call",
  tool,
  toolUseId,
  text: JSON.stringify(input),
});

export const transcript = (startMs = Date.now() - 63_000): LogEntry[] =>
  [
    { kind: "prompt", text: "You are programmer, working on a ticket." },
    {
      kind: "text",
      text: "The total is rounded once per line, so the errors add up. I will round **once**, at the end.",
    },
    call("Read", "a", { file_path: "src/cart/total.ts" }),
    { kind: "tool-result", toolUseId: "a", text: "export function total(lines) {" },
    call("Edit", "b", {
      file_path: "src/cart/total.ts",
      old_string: "const sum = lines.map(price)\n  .map(round)\n  .reduce(add);\nreturn sum;",
      new_string: "const sum = lines.map(price)\n  .reduce(add);\nreturn round(sum);",
    }),
    { kind: "tool-result", toolUseId: "b", text: "The file has been updated." },
    call("Bash", "c", { command: "npm test -- --reporter=verbose test/cart/total.test.ts test/cart/discount.test.ts" }),
    { kind: "tool-result", toolUseId: "c", text: "1 failed, 41 passed", failed: true },
    { kind: "steering", text: "Keep the old behaviour for invoices." },
    call("Bash", "d", { command: "npm test" }),
  ].map((entry, seq) => ({ ...entry, seq, at: new Date(startMs + seq * 7000).toISOString() }));

/** A board with something in every state: #1 in Review, #2 failed, #3 running and #4 waiting for it. */
export async function fillBusyBoard({ api }: ControlPlane): Promise<string> {
  const repository = "github.com/owner/storefront";
  const { slug } = await api.createBoard({ name: "Storefront", repository });
  await api.updatePolicy({ slug, leaseSeconds: 3600 });
  const details = { version: "0.1.0", platform: "linux-x64", claudeVersion: "2.1.358", slots: 2 };
  for (const [name, on] of Object.entries({ workshop: true, "old-laptop": false })) {
    const sandbox = { on, detail: on ? "" : "bubblewrap is not installed. Install it, then restart the runner." };
    await api.checkIn({ slug, name, repository, details: { ...details, sandbox } });
  }

  const add = (title: string, fields: Partial<Request<"createTicket">> = {}) =>
    api.createTicket({ slug, title, ...fields });
  async function start(title: string, fields: Partial<Request<"createTicket">>) {
    await add(title, { status: "Todo", assignee: "programmer", ...fields });
    const lease = await api.claim({ slug, runner: "workshop" });
    if (!lease) throw new Error(`No job was made for "${title}"`);
    return { slug, id: lease.id, fence: lease.fence, log: transcript() };
  }

  const description =
    "Three items at $0.335 come to **$1.02** in the cart and $1.01 on the invoice.\n\n" +
    "- [x] Reproduce it\n- [ ] Round once, in `total()`\n\nAsk @reviewer to look; see also #5.";
  const summary = "The cart now rounds once, after summing.\n\n- Changed `total()`\n- Added 3 tests; all 45 pass";
  await api.completeRun({
    ...(await start("Cart total is a cent off", { description, labels: ["bug", "checkout"], priority: "high" })),
    outcome: "succeeded",
    summary,
    report: { outcome: "done", summary, concerns: ["Orders that are already stored keep their old totals."] },
    denials: [{ tool: "WebFetch", input: "https://example.com/rounding" }],
    change: { branch: "signalbox/1", commit: "4be1c07a".repeat(5), commits: 2, files: 3, additions: 48, deletions: 9 },
    costUsd: 0.84,
  });
  await api.createComment({ slug, id: 1, body: "Looks right. I will try it on staging tomorrow.", note: true });
  const findings = "# Where the cent goes\n\nThe cart rounds **each line**, and the invoice rounds the sum.";
  const table =
    "| Items | Cart | Invoice |\n|---|---|---|\n| 3 at $0.335 | $1.02 | $1.01 |\n| 7 at $0.145 | $1.05 | $1.02 |";
  for (const body of [findings, `${findings}\n\n${table}`])
    await api.putDocument({ slug, id: 1, name: "findings", body });
  const files = {
    "cart-icon.png": readFileSync(new URL("../../dashboard/public/icon-192.png", import.meta.url)),
    "orders-with-a-different-total-since-the-first-of-march.csv": Buffer.from("1041,1.02,1.01\n".repeat(900)),
  };
  for (const [name, content] of Object.entries(files)) await api.createAttachment({ slug, id: 1, name, content });
  await api.completeRun({
    ...(await start("Move the image pipeline to AVIF", { labels: ["speed"] })),
    outcome: "permanent",
    reason: "turn-limit",
    costUsd: 3.12,
  });
  await api.renewRun(
    await start("Discounts are rounded twice", { description, priority: "critical", labels: ["bug"] }),
  );
  await add("Show the discount on the receipt", { status: "Todo", assignee: "programmer", dependsOn: [3] });
  await add("Guest checkout", { assignee: "owner", labels: ["checkout"] });
  await add("Ask for an email address last", { parentId: 5, priority: "low" });
  await add("Keep the cart after sign-in", { parentId: 5, status: "Done" });
  await add("Update dependencies", { status: "Scheduled", scheduledAt: new Date(Date.now() + 2e8).toISOString() });
  return slug;
}
