/** A briefing was asked for at its time and on its channel, so no route, pace or quiet hour applies, and no fallback. */
import type { Destination } from "../../../protocol/channels.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { DAY, HOUR, iso } from "../../../protocol/time.ts";
import { type Context, randomId } from "../../runtime/context.ts";
import { clear, report } from "../report.ts";
import { createDelivery } from "./deliveries.ts";
import { allChannels } from "./notices.ts";

/** Far enough under each sender's own limit to leave room for the title, the link and escapes. */
const roomBytes: Record<Destination["type"], number> = {
  discord: 1500,
  "web-push": 2000,
  slack: 2600,
  ntfy: 3500,
  telegram: 3500,
  webhook: 10_000,
  command: 10_000,
};

/** Whole lines from the top, and a count of the rest. */
function bodyOf(lines: Input<"deliverBriefing">["lines"], room: number): string {
  let body = "";
  for (const [index, { heading, text }] of lines.entries()) {
    const longer = `${body}${heading === lines[index - 1]?.heading ? "" : `\n\n${heading}`}\n• ${text}`;
    if (Buffer.byteLength(longer) > room) return `${body}\n\n… and ${lines.length - index} more`.trim();
    body = longer;
  }
  return body.trim();
}

export function deliverBriefing(ctx: Context, input: Input<"deliverBriefing">): Reply<"deliverBriefing"> {
  const { person, channelId, title, lines } = input;
  const channel = allChannels(ctx).find(({ id, enabled }) => id === channelId && enabled);
  const key = `briefing:${person}`;
  if (!channel) {
    report(ctx, {
      ...{ source: "signalbox", key, severity: "warning", skipTriage: true, url: "/briefing" },
      title: `The daily briefing of ${person} was not sent`,
      body: "Its channel is removed or switched off. Choose another, or stop the daily message.",
      endsAt: iso(ctx.now + DAY + 2 * HOUR),
    });
    return { deliveryId: null };
  }
  clear(ctx, null, key);
  const { id } = createDelivery(ctx, channel, {
    ...{ id: randomId(ctx), kind: "briefing", severity: "info", url: "/briefing", alerts: [] },
    title,
    body: bodyOf(lines, roomBytes[channel.destination.type]),
  });
  return { deliveryId: id };
}
