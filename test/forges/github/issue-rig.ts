/** A board that takes work from a stand-in's issues. It has no repository, since issues need none. */
import type { TestContext } from "vitest";
import type { IssueSettings } from "../../../protocol/issues.ts";
import type { Lease } from "../../../protocol/leases.ts";
import type { ControlPlane } from "../../support/control-plane.ts";
import { type HostedIssue, TOKEN_OWNER } from "./issues.ts";
import { deliver, startStandIn } from "./stand-in.ts";

export const cents = { rule: "Keep amounts in cents.", why: "Totals were off.", appliesWhen: "Prices" };

export async function createIssueRig(
  { api, apiFor }: ControlPlane,
  { expect, onTestFinished }: Pick<TestContext, "expect" | "onTestFinished">,
  settings: Partial<IssueSettings> = {},
) {
  const github = await startStandIn("");
  Object.assign(github.collaborators, { [TOKEN_OWNER]: "admin", writer: "write" });
  const { slug } = await api.createBoard({ name: `Shop ${crypto.randomUUID().slice(0, 8)}` });
  onTestFinished(async () => {
    await api.deleteBoard({ slug });
    await github.close();
    expect(github.faults).toEqual([]);
  });
  await api.connectGitHub({ slug, ...github.connection });
  await api.updatePolicy({ slug, leaseSeconds: 600, backoffSeconds: 0 });
  await api.updateGitHubIssues({ slug, enabled: true, ...settings });
  const webhook = await api.getGitHubWebhook({ slug });

  const eventually = <Value>(read: () => Value) => expect.poll(read, { timeout: 100_000, interval: 200 });
  const hint = ({ number }: HostedIssue) => deliver(webhook, JSON.stringify({ issue: { number } }));
  const tickets = async () => (await api.listTickets({ slug })).items;
  const take = async () => (await api.claim({ slug, runner: "laptop" })) as Lease;
  const finish = ({ id, fence }: Lease, fields: object = {}) =>
    api.completeRun({ slug, id, fence, outcome: "succeeded", ...fields });
  const onBoard = () => api.getGitHubIssues({ slug });

  /** An issue by a stranger, labelled, with its ticket. */
  async function link(fields: Partial<HostedIssue> = {}) {
    const issue = github.issues.open("stranger", fields);
    const id = (await tickets()).length + 1;
    github.issues.label(issue, "writer");
    await hint(issue);
    await eventually(() => issue.labels).toContain("signalbox:Todo");
    return { issue, id };
  }

  /** Has the ticket's agent fail once, and then propose a lesson. */
  async function propose(words = cents) {
    await finish(await take(), { outcome: "retryable" });
    const lease = await take();
    const { id } = await apiFor(lease.token).proposeLesson({ slug, ...words });
    return () => api.getLesson({ slug, id });
  }

  return {
    ...{ api, apiFor, slug, github, issues: github.issues, webhook },
    ...{ eventually, hint, tickets, take, finish, onBoard, link, propose },
    lastError: async () => (await onBoard()).traffic.lastError?.what ?? "",
    comments: async (id: number) => (await api.listComments({ slug, id })).items,
    held: async (id: number) => (await api.getTicketIssue({ slug, id })).issue?.held ?? [],
    pending: async () => (await api.listApprovals({ slug, state: "pending" })).items.reverse(),
  };
}

/** What Signalbox has said on an issue, without the line of markers. */
export const postedOn = ({ comments }: HostedIssue) =>
  comments
    .filter(({ by, body }) => by === TOKEN_OWNER && body.startsWith("<!-- signalbox -->"))
    .map(({ body }) => body.slice(body.indexOf("\n") + 1));
