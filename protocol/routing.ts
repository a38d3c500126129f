/** Which route an alert takes, and to which channels. The dashboard shows routes by the rules that `Alerts` follows. */
import type { AlertRoute } from "./alert-rules.ts";
import type { Severity } from "./boards.ts";
import type { Channel } from "./channels.ts";

type Scope = Pick<AlertRoute, "board" | "severity">;

/** They come after a workspace's own. */
export const defaultRoutes: Record<Severity, AlertRoute> = {
  critical: { board: null, severity: "critical", action: "notify", channelIds: [] },
  warning: { board: null, severity: "warning", action: "triage", channelIds: [] },
  info: { board: null, severity: "info", action: "record", channelIds: [] },
};

/** Whether a route or a silence takes in an alert, or all that another route does. */
export const covers = (wider: Scope, { board, severity }: Scope) =>
  (wider.board ?? board) === board && (wider.severity ?? severity) === severity;

export const routeFor = (alert: Scope & { severity: Severity }, routes: AlertRoute[]) =>
  routes.find((route) => covers(route, alert)) ?? defaultRoutes[alert.severity];

export function channelsOn<Each extends Pick<Channel, "id" | "enabled" | "standby">>(route: AlertRoute, all: Each[]) {
  const { channelIds } = route;
  return all.filter(
    ({ id, enabled, standby }) => enabled && (channelIds.length > 0 ? channelIds.includes(id) : !standby),
  );
}
