import type { EventType } from "../../protocol/events.ts";
import type { RoutedName } from "../../protocol/operations.ts";

const firings: RoutedName[] = ["listFirings", "listAutomationStates"];
const ledger: RoutedName[] = ["getBoard", "listJobs", "getJob", "getTimeline", "listChanges", ...firings];

const bySubject = new Map<string, RoutedName[]>([
  ["ticket", [...ledger, "listTickets", "getTicket", "dryRunAutomations"]],
  ["comment", ["getTimeline", ...firings]],
  ["document", ["getTimeline", "listDocuments", "listDocumentRevisions", "getDocument"]],
  ["attachment", ["getTimeline", "listAttachments"]],
  ["notebook", ["getNotebook"]],
  ["job", ledger],
  ["automation", firings],
  ["approval", [...ledger, "listApprovals", "getApproval"]],
  ["change", [...ledger, "getDiff", "listTickets", "getTicket", "getMonitor", "listMonitors"]],
  ["brake", ledger],
  ["run", [...ledger, "listRuns", "getRunLog", "listRunners"]],
  ["runner", ["getBoard", "listJobs", "getJob", "listRunners"]],
  ["problem", [...firings, "getBoard", "listJobs", "getJob", "listRunners"]],
]);

/** The reads that these events may have made stale. Undefined means all, as for a type from a newer release. */
export function staleReads(types: Iterable<EventType>): Set<RoutedName> | undefined {
  const stale = new Set<RoutedName>();
  for (const type of types) {
    const reads = bySubject.get(type.slice(0, type.indexOf(".")));
    if (!reads) return undefined;
    for (const name of reads) stale.add(name);
  }
  return stale;
}
