import type * as z from "zod";
import { accessOperations } from "./access.ts";
import { alertRuleOperations } from "./alert-rules.ts";
import { alertOperations } from "./alerts.ts";
import { approvalOperations } from "./approvals.ts";
import { automationOperations } from "./automations.ts";
import { backupOperations } from "./backups.ts";
import { baseOperations } from "./base.ts";
import { boardOperations } from "./boards.ts";
import { briefingOperations } from "./briefing.ts";
import { changeOperations } from "./changes.ts";
import { channelOperations } from "./channels.ts";
import { classifierOperations } from "./classifier.ts";
import { cycleOperations } from "./cycles.ts";
import { documentOperations } from "./documents.ts";
import { emailOperations } from "./email.ts";
import { eventOperations } from "./events.ts";
import { forgeOperations } from "./forges.ts";
import { importOperations } from "./imports.ts";
import { improverOperations } from "./improver.ts";
import { inboxOperations } from "./inbox.ts";
import { insightOperations } from "./insight.ts";
import { issueOperations } from "./issues.ts";
import { jobOperations } from "./jobs.ts";
import { leaseOperations } from "./leases.ts";
import { lessonOperations } from "./lessons.ts";
import { loginOperations } from "./logins.ts";
import { memberOperations } from "./members.ts";
import { messageOperations } from "./messages.ts";
import { monitorOperations } from "./monitors.ts";
import type { Operation, Route, StoreName } from "./operation.ts";
import { peopleOperations } from "./people.ts";
import { policyOperations } from "./policy.ts";
import { publishingOperations } from "./publishing.ts";
import { queueOperations } from "./queues.ts";
import { runnerOperations } from "./runners.ts";
import { runOperations } from "./runs.ts";
import { searchOperations } from "./search.ts";
import { senderOperations } from "./senders.ts";
import { slackOperations } from "./slack.ts";
import { statusOperations } from "./status.ts";
import { steeringOperations } from "./steering.ts";
import { storageOperations } from "./storage.ts";
import { suggestionOperations } from "./suggestions.ts";
import { ticketOperations } from "./tickets.ts";
import { tileOperations } from "./tiles.ts";
import { triageOperations } from "./triage.ts";
import { workflowOperations } from "./workflow.ts";

/** The operations under the headings of the API reference. */
export const sections = {
  Boards: boardOperations,
  Tickets: ticketOperations,
  "Documents, attachments and notebooks": documentOperations,
  Events: eventOperations,
  Members: memberOperations,
  "Permission suggestions": suggestionOperations,
  "Policy and halts": policyOperations,
  Automations: automationOperations,
  Approvals: approvalOperations,
  "Publishing queues": queueOperations,
  Publishing: publishingOperations,
  Workflow: workflowOperations,
  Steering: steeringOperations,
  Cycles: cycleOperations,
  Lessons: lessonOperations,
  "The improver": improverOperations,
  Imports: importOperations,
  Jobs: jobOperations,
  Runs: runOperations,
  Insight: insightOperations,
  Tiles: tileOperations,
  Leases: leaseOperations,
  Runners: runnerOperations,
  Changes: changeOperations,
  GitHub: forgeOperations,
  "GitHub issues": issueOperations,
  "Default branch": baseOperations,
  Status: statusOperations,
  Inbox: inboxOperations,
  Messages: messageOperations,
  Senders: senderOperations,
  "The classifier": classifierOperations,
  Email: emailOperations,
  Slack: slackOperations,
  Briefing: briefingOperations,
  Search: searchOperations,
  Alerts: alertOperations,
  Triage: triageOperations,
  "Routes and silences": alertRuleOperations,
  Channels: channelOperations,
  Monitors: monitorOperations,
  People: peopleOperations,
  Access: accessOperations,
  Logins: loginOperations,
  Backups: backupOperations,
  Storage: storageOperations,
};

type Merged<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;
type Operations = Merged<(typeof sections)[keyof typeof sections]>;

export type OperationName = keyof Operations;
type NameWhere<Shape> = { [Name in OperationName]: Operations[Name] extends Shape ? Name : never }[OperationName];
export type RoutedName = NameWhere<{ route: Route }>;
export type NameInStore<Store extends StoreName> = NameWhere<{ store: Store }>;

/** What a caller sends, what a handler is given once defaults are filled in, and what comes back. */
export type Request<Name extends OperationName> = z.input<Operations[Name]["input"]>;
export type Input<Name extends OperationName> = z.output<Operations[Name]["input"]>;
export type Reply<Name extends OperationName> = z.output<Operations[Name]["reply"]>;

/** Secrets in replies. No store holds them: the Worker derives each from the rest of the reply on its way out. */
interface DerivedFields {
  claim: "token";
  createToken: "token";
  createSignInLink: "url";
  createInvitation: "url";
  renewInvitation: "url";
}
type Without<Value, Field extends string> = Value extends object ? Omit<Value, Field> : Value;
export type StoredReply<Name extends OperationName> = Name extends keyof DerivedFields
  ? Without<Reply<Name>, DerivedFields[Name]>
  : Reply<Name>;

/** Calls an operation in whichever store holds it, and rejects with a `Refusal`. */
export type Caller = <Name extends OperationName>(name: Name, input: Input<Name>) => Promise<StoredReply<Name>>;

/** The one table from which routes, OpenAPI, MCP tools and the client are made. */
export const operations: Record<OperationName, Operation> = Object.assign({}, ...Object.values(sections));

export const routes = Object.fromEntries(
  Object.entries(operations).flatMap(([name, { route }]) => (route ? [[name, route]] : [])),
) as Record<RoutedName, NonNullable<Operation["route"]>>;
