/** What the dashboard, the command and the daily message call the parts of a briefing. */
import type { Briefing, Section } from "./briefing.ts";

export const sectionNames: Record<Section, string> = {
  urgent: "Urgent",
  today: "Today",
  week: "This week",
  anomalies: "Anomalies",
  information: "For information",
};

/** Counts what is not marked. It never says that all is quiet unless every store answered. */
export function headlineOf({ items, unreachable }: Briefing): string {
  const unmarked = items.filter(({ mark }) => !mark);
  const counts = [...Map.groupBy(unmarked, ({ section }) => section)].map(([section, { length }]) =>
    section === "anomalies" && length === 1 ? "1 anomaly" : `${length} ${sectionNames[section].toLowerCase()}`,
  );
  if (unreachable.length > 0) return `Incomplete: ${counts.join(", ") || "not everything could be asked"}`;
  return counts.join(", ") || "Nothing new";
}
