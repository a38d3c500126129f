import type { AuditEntry } from "../../protocol/access.ts";
import type { OperationName } from "../../protocol/operations.ts";

/** What follows the actor's name. `{field}` is taken from the entry's input, and `[…]` goes if its field is absent. */
const deeds: { [Name in OperationName]?: string } = {
  signIn: "signed in[ with {device}][, invited by {invitedBy}]",
  signOut: "signed out",
  signOutDevice: "signed out a device[ of {person}][: {device}]",
  signOutOtherDevices: "signed out the other devices[ of {person}]",
  decideLogin: "answered a terminal's login[: {decision}]",
  createSignInLink: "made a sign-in link[ for {person}]",
  createInvitation: "invited someone[: {name}][, as {role}]",
  renewInvitation: "resent an invitation[ to {name}]",
  revokeInvitation: "revoked an invitation[ of {name}]",
  createPerson: "added a person[: {name}][, as {role}]",
  updatePerson: "changed a person[: {name}][, now {role}]",
  deletePerson: "removed a person[: {name}]",
  setDailyBriefing: "scheduled a daily briefing[ for {person}][, at {at}]",
  stopDailyBriefing: "stopped a daily briefing[ of {person}]",
  createToken: "made a token[: {name}][, as {role}]",
  revokeToken: "revoked a token[: {name}]",
  updateEmail: "changed the email settings",
  putEmailKey: "made an email key[ for {sender}]",
  revokeEmailKey: "revoked an email key[ of {sender}]",
  connectSlack: "connected Slack",
  updateSlack: "chose where Slack gets agents' summaries",
  disconnectSlack: "disconnected Slack",
  startBackup: "started a backup",
  finishRestore: "restored a backup[ of {createdAt}]",
  rebuildDirectory: "rebuilt the directory[, with corrections: {corrected}]",

  createBoard: "created a board[: {name}]",
  updateBoard: "changed a board's name or repository",
  deleteBoard: "deleted a board",
  deleteColumn: "deleted a column",
  deleteLabel: "deleted a label[: {name}]",
  deleteTicket: "deleted a ticket[: #{id}]",
  deleteDocument: "deleted a document[: {name}][, of #{id}]",
  deleteAttachment: "deleted an attachment",
  deleteTile: "deleted a tile[: {name}]",
  createMember: "added a member[: {name}]",
  updateMember: "changed a member[: {name}]",
  deleteMember: "removed a member[: {name}]",
  grantSuggestion: "granted a suggested permission[ to {name}][: {rule}]",
  dismissSuggestion: "dismissed a suggested permission[ for {name}][: {rule}]",
  updatePolicy: "changed the policy",

  haltBoard: "halted a board[: {reason}]",
  resumeBoard: "resumed a board",
  haltWorkspace: "halted every board[: {reason}]",
  resumeWorkspace: "resumed every board",
  releaseBrake: "released a brake",
  stopJob: "stopped a job[: {id}]",
  resumeRunner: "put a runner back in service[: {name}]",
  decideApproval: "answered an approval[: {decision}]",
  putAutomations: "saved the automations",
  putWorkflow: "switched the workflow[: {enabled}]",
  fireAutomation: "ran an automation[: {id}]",
  setWebhookSecret: "set a webhook's secret[: {id}]",

  createQueue: "added a publishing queue[: {name}]",
  updateQueue: "changed a publishing queue[: {name}]",
  deleteQueue: "removed a publishing queue[: {name}]",
  editPublication: "edited a publication[: {id}]",
  decidePublication: "answered a publication[ {id}][: {decision}]",
  withdrawPublication: "withdrew a publication[: {id}]",
  settlePublication: "settled a publication[ {id}][: {answer}]",

  updateMessageRules: "changed a board's senders or recipients",
  acceptMessage: "accepted a message[: {id}]",
  dismissMessage: "dismissed a message[: {id}]",
  retryMessage: "retried a message[: {id}]",
  updateClassifier: "changed the classifier",

  createLesson: "wrote a lesson[: {rule}]",
  decideLesson: "decided on a lesson[: {decision}]",
  updateLesson: "changed a lesson[: {id}]",
  deleteLesson: "deleted a lesson[: {id}]",
  promoteLesson: "promoted a lesson[: {id}]",
  importLessons: "imported lessons",

  mergeChange: "asked for a merge[ of change {id}][: {reason}]",
  recheckChange: "had a change checked again[: {id}]",
  closeChange: "closed a change[: {id}]",
  revertChange: "asked for a revert[ of change {id}]",
  connectGitHub: "connected GitHub[: {repository}]",
  disconnectGitHub: "disconnected GitHub",
  updateGitHubIssues: "changed the settings for GitHub issues",
  acceptHeldComment: "passed on a held comment from GitHub[ to ticket {id}]",

  acknowledgeAlert: "acknowledged an alert[: {id}]",
  snoozeAlert: "snoozed an alert[: {id}]",
  resolveAlert: "resolved an alert[: {id}]",
  updateAlertSettings: "changed the alerts' routes or timings",
  createSilence: "silenced alerts[: {reason}]",
  deleteSilence: "ended a silence",
  createChannel: "added a channel[: {name}]",
  updateChannel: "changed a channel[: {name}]",
  deleteChannel: "removed a channel",
  createMonitor: "added a monitor[: {name}]",
  updateMonitor: "changed a monitor[: {name}]",
  deleteMonitor: "deleted a monitor",
  setPingKey: "replaced the ping key",
  startSelfTest: "started a self-test",
};

const OPTIONAL_PART = /\[([^{]*)\{(\w+)\}\]/g;

export const inWords = (name: string) => name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

export const deedOptions = Object.entries(deeds)
  .map(([operation, deed]) => [operation, deed.replace(OPTIONAL_PART, "")] as const)
  .sort(([, one], [, other]) => one.localeCompare(other));

/** A long input is stored cut short, and so is no longer JSON. */
export function fieldsOf({ input }: AuditEntry): Record<string, unknown> {
  return input.endsWith("…") ? { input } : JSON.parse(input);
}

export function describeDeed(entry: AuditEntry): string {
  const fields = fieldsOf(entry);
  const deed = deeds[entry.operation as OperationName] ?? `did: ${inWords(entry.operation)}`;
  return deed.replace(OPTIONAL_PART, (_, lead: string, field: string) => (fields[field] ? lead + fields[field] : ""));
}
