import type { EventType } from "../../protocol/events.ts";
import type { RoutedName } from "../../protocol/operations.ts";

const firings: RoutedName[] = ["listFirings", "listAutomationStates"];
const cycles: RoutedName[] = ["listCycles", "listRecurringCorrections"];
const ledger: RoutedName[] = [
  "getBoard",
  "foreseeComment",
  "listJobs",
  "getJob",
  "getTimeline",
  "listChanges",
  ...firings,
];

const bySubject = new Map<string, RoutedName[]>([
  ["ticket", [...ledger, "getKanban", "listTickets", "getTicket", "dryRunAutomations"]],
  ["read", ["getKanban", "getTicket", "getStatus"]],
  ["comment", ["getKanban", "getTicket", "getTimeline", ...firings]],
  ["document", ["getKanban", "getTicket", "getTimeline", "listDocuments", "listDocumentRevisions", "getDocument"]],
  ["attachment", ["getKanban", "getTicket", "getTimeline", "listAttachments"]],
  ["notebook", ["getNotebook"]],
  ["suggestion", ["listSuggestions"]],
  ["job", [...ledger, "getImproverTurn"]],
  ["automation", firings],
  ["approval", [...ledger, "listApprovals", "getApproval"]],
  ["change", [...ledger, "getDiff", "getKanban", "listTickets", "getTicket", "getMonitor", "listMonitors"]],
  ["lesson", ["getTimeline", "listLessons", "getLesson", "listRuns", ...cycles]],
  ["publication", ["getTimeline", "listPublications"]],
  ["issue", ["getTicketIssue", "getGitHubIssues", "getTimeline"]],
  ["cycle", cycles],
  ["brake", ledger],
  ["run", [...ledger, "listRuns", "getRun", "getBoardInsight", "getRunLog", "listRunners", "listSuggestions"]],
  ["runner", ["getBoard", "foreseeComment", "listJobs", "getJob", "listRunners"]],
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
