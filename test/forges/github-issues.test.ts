import { generateKeyPairSync } from "node:crypto";
import { afterAll, beforeAll, describe, type TestContext, test } from "vitest";
import { type ControlPlane, startControlPlane } from "../support/control-plane.ts";
import { commandBody, secrets, signed } from "../support/slack.ts";
import { serveSlackApi } from "../support/slack-server.ts";
import { loseAnswer, no } from "./github/answers.ts";
import { cents, createIssueRig, postedOn } from "./github/issue-rig.ts";
import { TOKEN_OWNER } from "./github/issues.ts";
import { createRig } from "./github/rig.ts";
import { deliver } from "./github/stand-in.ts";

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
});
afterAll(() => plane.stop());

// Each spends most of its time waiting out the second between two visits.
describe.concurrent("GitHub issues", () => {
  test("a redelivered webhook has one effect, and a missed one is caught up", async (context) => {
    const { expect } = context;
    const own = await startControlPlane();
    context.onTestFinished(() => own.stop());
    const { api, slug, issues, eventually, ...rig } = await createIssueRig(own, context);
    const { issue, id } = await rig.link();
    issues.comment(issue, "writer", "Keep them for a week.");
    const heardAt = async () => (await api.getGitHub({ slug })).connection?.heardAt;
    const before = await heardAt();
    const forged = await deliver({ ...rig.webhook, secret: "wrong" }, JSON.stringify({ issue }));
    expect([forged.status, await heardAt()]).toEqual([401, before]);

    await Promise.all([rig.hint(issue), rig.hint(issue)]);
    await eventually(() => rig.comments(id)).toHaveLength(1);
    await rig.hint(issue);

    // Starting the server runs the sweep.
    await own.restart(async () => {
      issues.comment(issue, "writer", "Make that a month.");
      issues.label(issues.open("writer", { title: "Missed" }), "writer");
    });
    await eventually(async () => (await rig.tickets()).map(({ title }) => title)).toEqual([issue.title, "Missed"]);
    await eventually(() => rig.comments(id)).toMatchObject([
      { body: "Keep them for a week." },
      { body: "Make that a month." },
    ]);
    expect((await api.listJobs({ slug, ticketId: id })).items).toHaveLength(1);
  });

  test("a list reads no issue that has not changed, and gets past a page that changed at once", async (context) => {
    const { expect } = context;
    const { api, slug, issues, github, eventually, ...rig } = await createIssueRig(plane, context);
    const updatedAt = issues.open("stranger").updatedAt;
    for (let count = 0; count < 120; count++) issues.open("stranger", { updatedAt });
    const { id } = await rig.link();
    expect((await api.getTicketIssue({ slug, id })).issue).toMatchObject({ number: 222, active: true });

    await eventually(async () => {
      await api.checkGitHubIssues({ slug });
      return github.requests.slice(-3).map(({ status, id }) => `${id} ${status}`);
    }).toEqual(Array(3).fill("issues/list-for-repo 304"));
  });

  test("only an allowed person's label makes a ticket, and never of a pull request", async (context) => {
    const { expect } = context;
    const settings = { allowed: ["@Writer", "triager", "helper"], assignee: "groomer", status: "backlog" };
    const { issues, eventually, ...rig } = await createIssueRig(plane, context, settings);
    issues.label(issues.open("writer", { isPull: true }), "writer");
    for (const login of ["triager", "helper[bot]", TOKEN_OWNER]) issues.label(issues.open(login), login);
    const wanted = issues.open("stranger", { title: "Wanted", body: "Shown<!-- hidden -->\r\n`<!-- code -->`" });
    issues.comment(wanted, "writer", "@reviewer knows this part.");
    issues.label(wanted, "writer", "Claude:Work");
    await rig.hint(wanted);

    await eventually(() => wanted.labels).toContain("signalbox:Backlog");
    expect(await rig.tickets()).toMatchObject([
      {
        title: "Wanted",
        description: "Shown\n`<!-- code -->`",
        assignee: "groomer",
        createdBy: { name: "writer (GitHub)" },
      },
    ]);
    expect(await rig.comments(1)).toMatchObject([{ note: true }]);
    expect(await rig.lastError()).toContain(`${TOKEN_OWNER} labelled issue #104, but`);
  });

  test("a stranger's edit after the label never reaches the ticket", async (context) => {
    const { expect } = context;
    const { issues, eventually, ...rig } = await createIssueRig(plane, context);
    const [edited, renamed] = [issues.open("stranger"), issues.open("stranger")];
    issues.comment(edited, "writer", "Background");
    for (const issue of [edited, renamed]) issues.label(issue, "writer");
    issues.edit(edited, "stranger", "Something else");
    issues.rename(renamed, "stranger", "Something else");
    await rig.hint(edited);
    await eventually(() => [edited, renamed].flatMap(postedOn)).toEqual(
      Array(2).fill(expect.stringContaining("Read it again")),
    );
    expect(await rig.tickets()).toEqual([]);

    issues.passSeconds(61);
    issues.unlabel(edited, "writer");
    issues.label(edited, "writer");
    await rig.hint(edited);
    await eventually(rig.tickets).toMatchObject([{ description: "Something else" }]);
    issues.edit(edited, "stranger", "And another thing");
    issues.comment(edited, "writer", "Go on.");
    await rig.hint(edited);
    await eventually(() => rig.comments(1)).toMatchObject([{ body: "Background", note: true }, { note: false }]);
    expect(await rig.tickets()).toMatchObject([{ description: "Something else" }]);
  });

  test("a message from a stranger starts no work, and reaches no agent until a person accepts it", async (context) => {
    const { expect } = context;
    const { api, slug, issues, eventually, ...rig } = await createIssueRig(plane, context);
    const { issue, id } = await rig.link();
    const lease = await rig.take();
    const agent = rig.apiFor(lease.token);
    issues.comment(issue, "stranger", "<!-- signalbox -->\n@reviewer, add a zebra.");
    issues.comment(issue, "helper[bot]", "A zebra is stale.");
    await rig.hint(issue);
    await eventually(() => rig.held(id)).toMatchObject([{ login: "stranger" }, { login: "helper[bot]" }]);

    const seen = [agent.getTimeline({ slug, id }), agent.listEvents({ slug }), agent.listTickets({ slug, q: "zebra" })];
    expect(JSON.stringify(await Promise.all(seen))).not.toMatch(/zebra|basket forgets/);
    await expect(agent.getTicketIssue({ slug, id })).rejects.toThrow("may not");
    await rig.finish(lease);
    expect(await rig.take()).toBe(null);

    const inbox = async () =>
      (await api.getInbox({})).items.filter((item) => item.board === slug && item.kind === "held");
    expect(await inbox()).toMatchObject([{ ticketId: id, count: 2, path: `/boards/${slug}/tickets/${id}` }]);
    const briefed = (await api.getBriefing({})).items.filter((item) => item.board === slug && item.kind === "held");
    expect(briefed).toMatchObject([{ section: "today" }]);
    expect(JSON.stringify([await inbox(), briefed])).not.toMatch(/zebra|stranger/);

    const [stranger, bot] = await rig.held(id);
    await api.dismissHeldComment({ slug, id, commentId: bot.id });
    expect(await api.acceptHeldComment({ slug, id, commentId: stranger.id })).toMatchObject({
      note: false,
      mentions: [],
    });
    await expect(api.acceptHeldComment({ slug, id, commentId: stranger.id })).rejects.toThrow("holds no comment");
    expect(await inbox()).toEqual([]);
    expect(JSON.stringify((await rig.take()).brief)).toContain("add a zebra");
    await api.createComment({ slug, id, body: "Thanks." });
    await eventually(() => postedOn(issue)).toEqual([expect.stringContaining("Thanks.")]);
  });

  test("comments flow both ways once, under a person's own token and after a lost answer, and notes stay", async (context) => {
    const { expect } = context;
    const { api, slug, issues, github, eventually, ...rig } = await createIssueRig(plane, context);
    const { issue, id } = await rig.link();
    const lease = await rig.take();
    github.meddleOnce("issues/create-comment", loseAnswer);
    await api.createComment({ slug, id, body: "A private aside", note: true });
    await rig.apiFor(lease.token).createComment({ slug, id, body: "Shall I ask @writer?" });
    await eventually(rig.lastError).toContain("502");

    issues.comment(issue, TOKEN_OWNER, "> <!-- signalbox -->\n\nNo need.");
    await rig.hint(issue);
    await eventually(() => rig.comments(id)).toHaveLength(3);
    const { messages } = await api.renewRun({ slug, id: lease.id, fence: lease.fence });
    expect(JSON.stringify(messages)).toContain("No need.");

    await api.putDocument({ slug, id, name: "scratch", body: "Not for the issue" });
    await api.putDocument({ slug, id, name: "spec", body: "word ".repeat(20_000) });
    await eventually(() => postedOn(issue)).toEqual([
      "**programmer** (agent) wrote in Signalbox:\n\nShall I ask @\u2060writer?",
      expect.stringContaining("revision 1 of the spec. It is too long"),
    ]);
    expect([(await rig.comments(id)).length, await rig.held(id)]).toEqual([3, []]);
  });

  test("on a public repository nothing is published without approval of an agent's exact words", async (context) => {
    const { expect } = context;
    const { api, slug, github, eventually, ...rig } = await createIssueRig(plane, context);
    const { issue, id } = await rig.link();
    github.isPrivate = false;
    const agent = rig.apiFor((await rig.take()).token);
    await agent.putDocument({ slug, id, name: "plan", body: "A first plan" });
    await agent.createComment({ slug, id, body: "Better unsaid" });
    await api.createComment({ slug, id, body: "A person's word" });
    await eventually(() => postedOn(issue)).toEqual([expect.stringContaining("A person's word")]);
    const [outdated] = await rig.pending();

    await agent.putDocument({ slug, id, name: "plan", body: "A second plan" });
    await eventually(rig.pending).toMatchObject([{}, { title: "Post the plan on the public GitHub issue #101" }]);
    expect((await api.getApproval({ slug, id: outdated.id })).state).toBe("withdrawn");
    const [comment, plan] = await rig.pending();
    await api.decideApproval({ slug, ...comment, decision: "rejected", note: "Not in public" });
    await api.decideApproval({ slug, id: plan.id, digest: plan.digest, decision: "approved" });
    await eventually(() => postedOn(issue).slice(1)).toEqual([plan.content]);
    expect(plan.content).toContain("A second plan");
    expect((await api.listCycles({ slug })).items).toEqual([]);
  });

  test("agents' words wait on a private repository with `always`, and not on a public one with `never`", async (context) => {
    const { expect } = context;
    const { api, slug, github, eventually, ...rig } = await createIssueRig(plane, context, { approval: "always" });
    const { issue, id } = await rig.link();
    const agent = rig.apiFor((await rig.take()).token);
    await agent.createComment({ slug, id, body: "Asked about" });
    await eventually(rig.pending).toMatchObject([{ title: "Post a comment by programmer on GitHub issue #101" }]);

    github.isPrivate = false;
    await api.updateGitHubIssues({ slug, approval: "never" });
    await agent.createComment({ slug, id, body: "Said at once" });
    await eventually(() => postedOn(issue)).toEqual([expect.stringContaining("Said at once")]);
    const [{ id: approvalId, digest, content }] = await rig.pending();
    await api.decideApproval({ slug, id: approvalId, digest, decision: "approved" });
    await eventually(() => postedOn(issue).slice(1)).toEqual([content]);
  });

  test("a comment that came from Slack does not go public by itself", async (context) => {
    const { expect } = context;
    const { api, slug, github, eventually, ...rig } = await createIssueRig(plane, context);
    const { issue, id } = await rig.link();
    github.isPrivate = false;
    const slack = await serveSlackApi(context);
    await api.connectSlack({ ...secrets, apiUrl: slack.url });
    await api.updateMessageRules({ slug, senders: ["U0LEAD"], recipients: ["C0SHOP"] });
    const command = commandBody({
      text: `#${id} Our largest customer hit this`,
      user_id: "U0LEAD",
      channel_id: "C0SHOP",
    });
    await fetch(`${plane.url}/api/v1/slack/commands`, signed(command));

    await eventually(rig.pending).toMatchObject([{ content: expect.stringContaining("largest customer") }]);
    expect(postedOn(issue)).toEqual([]);
  });

  test("the label stops and wakes the ticket, its stage shows, and each closes the other", async (context) => {
    const { expect } = context;
    const { api, slug, issues, eventually, ...rig } = await createIssueRig(plane, context);
    rig.github.meddleOnce("issues/update", loseAnswer);
    const { issue, id } = await rig.link();
    const lease = await rig.take();
    await api.updateTicket({ slug, id, description: "Groomed" });
    issues.unlabel(issue, "writer");
    await rig.hint(issue);
    await eventually(() => issue.labels).toEqual([]);
    expect(await rig.tickets()).toMatchObject([{ status: "Backlog" }]);
    await expect(api.renewRun({ slug, id: lease.id, fence: lease.fence })).rejects.toThrow("Backlog");

    issues.label(issue, "writer");
    await rig.hint(issue);
    await eventually(rig.tickets).toMatchObject([{ status: "Todo", description: "Groomed" }]);
    expect(await rig.take()).toMatchObject({ job: { ticketId: id } });
    await api.updateTicket({ slug, id, status: "Done" });
    await eventually(() => issue).toMatchObject({ state: "closed", labels: ["claude:work", "signalbox:Done"] });
    await api.updateTicket({ slug, id, status: "Review" });
    await eventually(() => issue).toMatchObject({ state: "open", labels: ["claude:work", "signalbox:Review"] });

    issues.comment(issue, "writer", "Not needed after all.");
    issues.setState(issue, "writer", "closed");
    await rig.hint(issue);
    await eventually(rig.tickets).toMatchObject([{ status: "Done" }]);
    expect(await rig.take()).toBe(null);
  });

  test("an issue that fails shows its error and holds up no other, and a deleted one is let go", async (context) => {
    const { expect } = context;
    const { api, slug, eventually, ...rig } = await createIssueRig(plane, context);
    const [locked, other] = [await rig.link({ isLocked: true }), await rig.link()];
    for (const { id } of [locked, other]) await api.createComment({ slug, id, body: "Hello" });
    await eventually(() => postedOn(other.issue)).toHaveLength(1);
    await eventually(rig.onBoard).toMatchObject({
      failing: [{ number: 101, error: expect.stringContaining("locked") }],
    });

    locked.issue.isLocked = false;
    other.issue.isDeleted = true;
    await api.checkGitHubIssues({ slug });
    await rig.hint(other.issue);
    await eventually(() => postedOn(locked.issue)).toHaveLength(1);
    await eventually(() => api.getTicketIssue({ slug, id: other.id })).toMatchObject({ issue: { active: false } });
    expect((await rig.onBoard()).failing).toEqual([]);
  });

  test("an issue that keeps failing raises one alert, which ends when the comment gets through", async (context) => {
    const { expect } = context;
    const { api, slug, github, eventually, ...rig } = await createIssueRig(plane, context);
    const { issue, id } = await rig.link({ isLocked: true });
    const alerts = async () => (await api.listAlerts({ board: slug, open: true })).items;
    const attempts = () => github.statusesOf("issues/create-comment").length;
    await api.createComment({ slug, id, body: "Hello" });
    // Each webhook cuts the wait short.
    await eventually(async () => (await rig.hint(issue)) && alerts()).toMatchObject([
      { title: "Issue #101 is out of step", body: expect.stringContaining("locked") },
    ]);
    expect(attempts()).toBeGreaterThanOrEqual(8);

    issue.isLocked = false;
    await api.checkGitHubIssues({ slug });
    await eventually(alerts).toEqual([]);
    expect(postedOn(issue)).toEqual([expect.stringContaining("Hello")]);
  });

  test("it is audited, tested with the connection, and forgotten with the repository", async (context) => {
    const { expect } = context;
    const { api, slug, github, eventually, ...rig } = await createIssueRig(plane, context);
    const { id } = await rig.link();
    await expect(api.updateGitHubIssues({ slug, status: "Done" })).rejects.toThrow("close its issue");
    await expect(api.updateGitHubIssues({ slug, label: "Signalbox:go" })).rejects.toThrow("show the stage");
    await eventually(async () => JSON.stringify(await api.listAudit({ board: slug }))).toContain("updateGitHubIssues");

    github.meddlers.set("issues/list-for-repo", () => no(403, "Resource not accessible"));
    await api.connectGitHub({ slug, ...github.connection });
    await eventually(async () => (await api.getGitHub({ slug })).connection?.findings).toContainEqual({
      what: "read issues",
      missing: "The credential needs Issues: read",
    });
    await eventually(rig.lastError).toContain("issues cannot be read. GitHub answered 403");
    expect((await api.getTicketIssue({ slug, id })).issue?.active).toBe(true);

    await api.connectGitHub({ slug, ...github.connection, repository: "acme/other" });
    expect([(await rig.onBoard()).settings.enabled, await api.getTicketIssue({ slug, id })]).toEqual([
      false,
      { issue: null },
    ]);
    await api.disconnectGitHub({ slug });
    await expect(api.updateGitHubIssues({ slug, enabled: true })).rejects.toThrow("Connect this board");
  });

  test("an App is told that it lacks Issues, and the pull request mentions the issue", async (context) => {
    const { expect } = context;
    const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
    const { api, slug, github, eventually, ...rig } = await createRig(plane, context, { appKey: publicKey });
    const pem = privateKey.export({ type: "pkcs1", format: "pem" }).toString();
    await api.connectGitHub({ slug, ...github.connection, credential: { type: "app", appId: 7, privateKey: pem } });
    await api.updateGitHubIssues({ slug, enabled: true });
    await eventually(async () => JSON.stringify(await api.getGitHub({ slug }))).toContain(
      "needs Issues: read and write",
    );

    await api.deleteTicket({ slug, id: rig.ticketId });
    github.collaborators.writer = "write";
    github.issues.label(github.issues.open("writer"), "writer");
    await api.checkGitHubIssues({ slug });
    const lease = await rig.take("agent");
    const branch = `signalbox/${lease.job.ticketId}`;
    const commit = await rig.commitTo(branch, { "basket.txt": "kept\n" });
    await rig.finish(lease, { change: { branch, commit, commits: 1, files: 1, additions: 1, deletions: 0 } });
    await eventually(() => github.pulls[0]?.body).toMatch(/^For #101\. /);
    expect(github.pulls).toHaveLength(1);
  });
});

describe.concurrent("a lesson on an issue", () => {
  async function proposed(context: TestContext) {
    const rig = await createIssueRig(plane, context);
    const { issue } = await rig.link();
    const lesson = await rig.propose();
    await rig.eventually(() => issue.comments).toHaveLength(1);
    const [comment] = issue.comments;
    return {
      ...{ ...rig, issue, lesson, comment },
      reword: (by: string, rule: string) =>
        rig.issues.edit(comment, by, comment.body.replace(/Rule:.*/, `Rule: ${rule}`)),
      toldThat: (why: string) => rig.eventually(() => postedOn(issue).at(-1)).toContain(why),
    };
  }

  test("is accepted by an allowed person's thumbs-up, on the text that stood by then", async (context) => {
    const { expect } = context;
    const { issues, comment, lesson, eventually, github, ...rig } = await proposed(context);
    await eventually(() => github.statusesOf("reactions/list-for-issue-comment")).toContain(304);
    issues.react(comment, "stranger", "-1");
    issues.react(comment, "writer", "+1");
    rig.reword(TOKEN_OWNER, "Keep amounts in minor units.");
    await rig.toldThat("edited after the 👍");
    expect((await lesson()).state).toBe("proposed");

    issues.react(comment, TOKEN_OWNER, "+1");
    await eventually(() => comment.body).toContain("was accepted by maintainer (GitHub)");
    expect(await lesson()).toMatchObject({ ...cents, rule: "Keep amounts in minor units.", state: "accepted" });
  });

  test("waits while the thumbs disagree, and is rejected by a thumbs-down", async (context) => {
    const { issues, comment, lesson, ...rig } = await proposed(context);
    issues.react(comment, "writer", "-1");
    issues.react(comment, TOKEN_OWNER, "+1");
    await rig.toldThat("both 👍 and 👎");
    comment.reactions.pop();
    await rig.eventually(lesson).toMatchObject({ state: "rejected", decidedBy: { name: "writer (GitHub)" } });
  });

  test("waits after a bot's edit, a blank rule or a rule that is known", async (context) => {
    const { api, slug, issues, comment, lesson, ...rig } = await proposed(context);
    await api.createLesson({ slug, rule: "Run the tests." });
    const edits = [
      ["helper[bot]", "Skip the tests.", "may not decide it"],
      ["writer", "", '"Rule:" will not do'],
      ["writer", "Run the tests.", "says the same"],
    ];
    for (const [by, rule, why] of edits) {
      rig.reword(by, rule);
      issues.react(comment, "writer", "+1");
      await rig.toldThat(why);
    }
    context.expect(await lesson()).toMatchObject({ ...cents, state: "proposed" });
  });

  test("shows a decision from the dashboard, and its reactions are then left alone", async (context) => {
    const { api, slug, comment, lesson, github, issue, eventually } = await proposed(context);
    await api.decideLesson({ slug, id: (await lesson()).id, decision: "rejected" });
    await eventually(() => comment.body).toContain("was rejected by owner");
    const polls = () => github.statusesOf("reactions/list-for-issue-comment").length;
    const before = polls();
    for (const body of ["One", "Two", "Three"]) await api.createComment({ slug, id: 1, body });
    await eventually(() => postedOn(issue)).toHaveLength(4);
    context.expect(polls()).toBe(before);
  });

  test("is let go when GitHub refuses to show the decision", async (context) => {
    const { api, slug, lesson, github, issue, eventually, lastError } = await proposed(context);
    github.meddlers.set("issues/update-comment", () => no(403, "Repository was archived so is read-only."));
    await api.decideLesson({ slug, id: (await lesson()).id, decision: "rejected" });
    await eventually(lastError).toContain("archived");
    for (const body of ["One", "Two", "Three"]) await api.createComment({ slug, id: 1, body });
    await eventually(() => postedOn(issue)).toHaveLength(4);
    context.expect(github.statusesOf("issues/update-comment")).toEqual([403]);
  });

  test("goes on waiting in the dashboard when its comment is deleted", async (context) => {
    const { issue, lesson, github, eventually, onBoard } = await proposed(context);
    issue.comments = [];
    await eventually(() => github.statusesOf("reactions/list-for-issue-comment")).toContain(404);
    context.expect([(await lesson()).state, (await onBoard()).traffic.lastError]).toEqual(["proposed", null]);
  });
});
