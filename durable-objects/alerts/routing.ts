import type { AlertRoute } from "../../protocol/alert-rules.ts";
import type { Severity } from "../../protocol/boards.ts";
import type { AlertRow, ChannelRow } from "./schema.ts";

export type Route = Pick<AlertRoute, "action" | "channelIds">;

const defaults: Record<Severity, Route["action"]> = { critical: "notify", warning: "triage", info: "record" };

export function routeFor({ board, severity }: Pick<AlertRow, "board" | "severity">, routes: AlertRoute[]): Route {
  const chosen = routes.find((route) => (route.board ?? board) === board && (route.severity ?? severity) === severity);
  return chosen ?? { action: defaults[severity], channelIds: [] };
}

export function channelsOn({ channelIds }: Route, all: ChannelRow[]): ChannelRow[] {
  return all.filter(
    ({ id, enabled, standby }) => enabled && (channelIds.length > 0 ? channelIds.includes(id) : !standby),
  );
}
