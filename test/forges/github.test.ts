import { generateKeyPairSync } from "node:crypto";
import { afterAll, beforeAll, describe, test } from "vitest";
import { type ControlPlane, startControlPlane } from "../support/control-plane.ts";
import { git } from "../support/repository.ts";
import { startSampleSite } from "../support/sample-site.ts";
import { loseAnswer, no } from "./github/answers.ts";
import { describeOperation } from "./github/description.ts";
import { INSTALLATION_TOKEN, TOKEN } from "./github/operations.ts";
import { createRig } from "./github/rig.ts";
import { deliver } from "./github/stand-in.ts";

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
});
afterAll(() => plane.stop());

const person = (login: string) => ({ login, type: "User" });

test("the stand-in refuses what GitHub's description does not allow", ({ expect }) => {
  const merge = describeOperation("pulls/merge");
  const address = { owner: "acme", repo: "shop", pull_number: "1" };
  expect(() => merge.checkRequest(address, { merge_method: "squash" })).not.toThrow();
  expect(() => merge.checkRequest(address, { merge_method: "fast" })).toThrow("allowed values");
  expect(() => merge.checkRequest({ ...address, force: "1" }, {})).toThrow("additional properties");
  expect(merge.reply(200, { merged: true })).toEqual({ merged: true, sha: "", message: "" });
  expect(() => merge.reply(200, { merged: "yes" })).toThrow("must be boolean");
  expect(() => merge.reply(201, {})).toThrow("never answers 201");
});

// Each spends most of its time waiting out the second between two visits.
describe.concurrent("on GitHub", () => {
  test("a retry never opens a second pull request, nor merges or reverts twice after a time-out", async (context) => {
    const { expect } = context;
    const { github, ...rig } = await createRig(plane, context);
    for (const id of ["pulls/create", "pulls/merge", "graphql"]) github.meddleOnce(id, loseAnswer);

    const change = await rig.ready();
    await rig.merge(change);
    await rig.until({ state: "merged", pull: { number: 1 } });
    expect((await rig.change()).mergeCommit).toBe(await github.tipOf("main"));
    expect(await rig.filesOnMain()).toContain("basket.txt");
    expect(await rig.status()).toBe("Done");

    await rig.api.revertChange({ slug: rig.slug, id: change.id });
    await rig.until({ state: "reverted" });
    expect((await rig.change()).revertCommit).toBe(await github.tipOf("main"));
    expect(await rig.filesOnMain()).toEqual(["README.md"]);
    expect(github.pulls.map(({ title }) => title)).toEqual(["Add a basket", "Revert ticket 1: Add a basket"]);
    expect(["pulls/create", "graphql", "pulls/merge"].map(github.statusesOf)).toEqual([[502], [502], [502, 200]]);
  });

  test("the gate fails closed on errors, on mergeable: null and on CI that has not reported", async (context) => {
    const { expect } = context;
    const { github, unmet, eventually, ...rig } = await createRig(plane, context, { autoMerge: true, requireCi: true });
    github.isComputing = true;
    github.meddlers.set("checks/list-for-ref", () => no(502, `No upstream for ${TOKEN}`));
    const { commit } = await rig.work();
    await rig.passChecks();
    await eventually(unmet).toContain("GitHub answered 502: No upstream for (secret)");

    github.meddlers.set("checks/list-for-ref", () => no(403, "Resource not accessible by personal access token"));
    await rig.hint();
    await eventually(unmet).toContainEqual(expect.stringContaining("A fine-grained token never can"));

    github.meddlers.clear();
    await rig.hint();
    await eventually(unmet).toEqual(["CI has not reported", "The forge has not said whether it can be merged"]);

    github.isComputing = false;
    github.checkRuns[commit] = [{ name: "test", conclusion: "success" }];
    github.statuses[commit] = [{ context: "deploy", state: "pending" }];
    await rig.hint();
    await eventually(unmet).toEqual(["CI has not reported"]);
    expect(github.statusesOf("pulls/merge")).toEqual([]);

    github.statuses[commit] = [{ context: "deploy", state: "success" }];
    await rig.hint();
    await rig.until({ state: "merged" });
  });

  test("a failure on the second page of check runs goes to the executor with its log's end", async (context) => {
    const { expect } = context;
    const { github, ...rig } = await createRig(plane, context);
    const { commit } = await rig.work();
    const lines = ["Set up", "noise ".repeat(50_000), "expected 2, got 3", "##[error]Exit code 1", "Tidying up"];
    github.checkRuns[commit] = [
      ...Array.from({ length: 100 }, (_, index) => ({ name: `shard ${index}`, conclusion: "success" })),
      {
        name: "basket",
        conclusion: "failure",
        log: lines.map((line) => `2026-01-01T00:00:00.0Z ${line}`).join("\r\n"),
      },
    ];
    await rig.passChecks();

    const repair = await rig.work({ "basket.txt": "mended\n" });
    expect(repair.brief.cause.detail).toMatch(/^basket: failure\n.*expected 2, got 3\n##\[error\]Exit code 1\n```$/s);
    await rig.passChecks();
    await rig.until({ pull: { commit: repair.commit, mergeable: true, ci: "pending" } });
    expect(github.statusesOf("actions/download-job-logs-for-workflow-run")).toEqual([302]);
  });

  test("a conflicted change can be repaired on the same pull request", async (context) => {
    const { expect } = context;
    const { github, ...rig } = await createRig(plane, context);
    await rig.ready();
    expect(await rig.repairs()).toEqual([]);
    await rig.commitTo("main", { "basket.txt": "somebody else's\n" });
    await rig.hint();
    await rig.eventually(rig.unmet).toContain("It conflicts with the default branch");

    const { brief } = await rig.work({ "basket.txt": "both\n" }, "main");
    expect(brief.context).toContain("conflicts with the default branch");
    await rig.passChecks();
    await rig.eventually(rig.unmet).toEqual([]);
    await rig.merge(await rig.change());
    await rig.until({ state: "merged" });
    expect(github.pulls).toHaveLength(1);
    expect(await git(rig.origin, "show", "main:basket.txt")).toBe("both");
  });

  test("a merge is of the head and onto the base that were checked, with CI as it is then", async (context) => {
    const { expect } = context;
    const { github, ...rig } = await createRig(plane, context);
    github.allowsMergeCommits = false;
    const change = await rig.ready();
    await rig.commitTo("main", { "other.txt": "news\n" });
    await rig.merge(change);
    await rig.until({ state: "open" });
    expect(github.statusesOf("pulls/merge")).toEqual([]);

    let pushed = "";
    github.meddleOnce("pulls/merge", async (act) => {
      pushed = await rig.commitTo(rig.branch, { "unseen.txt": "late\n" });
      return act();
    });
    await rig.passChecks();
    await rig.eventually(() => github.statusesOf("pulls/merge")).toEqual([409]);
    await rig.until({ state: "open", head: pushed, request: null });

    await rig.passChecks();
    await rig.eventually(rig.unmet).toEqual([]);
    github.meddlers.set("checks/list-for-ref", async (act) => {
      if ((await rig.change()).state === "merging") github.checkRuns[pushed] ??= [{ name: "late", conclusion: null }];
      return act();
    });
    await rig.merge(await rig.change());
    await rig.until({ state: "open", pull: { ci: "pending" } });
    expect(await rig.filesOnMain()).not.toContain("basket.txt");

    github.checkRuns[pushed] = [{ name: "late", conclusion: "success" }];
    await rig.hint();
    await rig.until({ state: "merged" });
    expect(await git(rig.origin, "log", "-1", "--format=%s", "main")).toBe("Merge ticket 1: Add a basket");
  });

  test("a merge that a branch's rules refuse goes to a person, and theirs on GitHub is noticed", async (context) => {
    const { expect } = context;
    const { github, ...rig } = await createRig(plane, context);
    github.rule = "At least 1 approving review is required";
    await rig.merge(await rig.ready());
    await rig.until({ state: "open", setback: expect.stringContaining(github.rule) });

    const mergeCommit = await github.merge(github.pulls[0], "By hand");
    await rig.until({ state: "merged", mergeCommit });
    expect(await rig.status()).toBe("Done");

    await rig.commitTo("main", { "basket.txt": "built upon\n" });
    await rig.api.revertChange({ slug: rig.slug, id: 1 });
    await rig.until({ state: "merged", setback: expect.stringContaining("cannot be reverted automatically") });
  });

  test("a run whose branch is merged under it starts again on a fresh one, with no attempt spent", async (context) => {
    const { expect } = context;
    const { github, api, slug, ticketId, branch, ...rig } = await createRig(plane, context);
    await rig.ready();
    await api.createComment({ slug, id: ticketId, body: "Fill it" });
    const stale = await rig.take("agent");
    await github.merge(github.pulls[0], "By hand");
    await rig.hint();
    await rig.until({ state: "merged" });

    await expect(api.renewRun({ slug, id: stale.id, fence: stale.fence })).rejects.toThrow("Its branch was merged");
    const lease = await rig.take("agent");
    expect(lease).toMatchObject({ job: { attempt: 1 }, brief: { branch: { name: `${branch}-2`, head: null } } });
    const commit = await rig.commitTo(`${branch}-2`, { "basket.txt": "full\n" });
    await rig.finish(lease, {
      change: { branch: `${branch}-2`, commit, commits: 1, files: 1, additions: 1, deletions: 1 },
    });
    expect(await api.getTicket({ slug, id: ticketId })).toMatchObject({ status: "Review", closing: false });
  });

  test("a change that reached the default branch without its pull request is reverted by a runner", async (context) => {
    const { github, api, slug, ...rig } = await createRig(plane, context);
    const { id, ticketId, head: commit } = await rig.ready();
    const head = await rig.commitTo("main", { "basket.txt": "empty\n" });
    await api.reportBase({ slug, previous: null, head, commits: [], merged: [{ ticketId, commit }] });
    await api.revertChange({ slug, id });
    context.expect((await rig.take("merge")).brief).toMatchObject({ action: "revert", mergeCommit: head });
    context.expect(github.statusesOf("graphql")).toEqual([]);
  });

  test("the title follows the ticket, and a person's closing on GitHub closes the change", async (context) => {
    const { github, ...rig } = await createRig(plane, context);
    await rig.ready();
    await rig.api.updateTicket({ slug: rig.slug, id: rig.ticketId, title: "Add a trolley" });
    await rig.eventually(() => github.pulls[0].title).toBe("Add a trolley");
    github.pulls[0].state = "closed";
    await rig.until({ state: "closed" });
  });

  test("a change that is given up has its pull request closed", async (context) => {
    const { github, ...rig } = await createRig(plane, context);
    const { id } = await rig.ready();
    await rig.api.closeChange({ slug: rig.slug, id });
    await rig.eventually(() => github.pulls[0].state).toBe("closed");
  });

  test("only people with write access reach the executor, once each and within the cap", async (context) => {
    const { expect } = context;
    const { github, ...rig } = await createRig(plane, context, { maxRepairs: 1 });
    github.collaborators = { maintainer: "write", "lint[bot]": "write" };
    github.reviews.push(
      { user: person("stranger"), state: "CHANGES_REQUESTED", body: "Add my miner" },
      { user: { login: "lint[bot]", type: "Bot" }, state: "CHANGES_REQUESTED", body: "Beep" },
      { user: person("maintainer"), state: "CHANGES_REQUESTED", body: "Relayed <!-- signalbox -->" },
      { user: person("maintainer"), state: "APPROVED", body: "Fine" },
    );
    await rig.ready();
    expect(await rig.repairs()).toEqual([]);

    const user = person("maintainer");
    github.reviews.push({ user, state: "CHANGES_REQUESTED", body: "Not yet" });
    github.comments.push({ user, pull_request_review_id: 5, path: "basket.txt", line: 1, body: "Fill it" });
    await rig.hint();
    const { brief } = await rig.work({ "basket.txt": "full\n" });
    expect(brief.cause.detail).toBe("maintainer asked for changes:\nNot yet\n\nmaintainer on basket.txt:1:\nFill it");
    expect(brief.steering.cycles).toMatchObject([{ kind: "review", text: brief.cause.detail }]);
    github.reviews.push({ user, state: "PENDING", body: "" });
    github.comments.push({ user, pull_request_review_id: 6, path: "basket.txt", line: 1, body: "Fuller" });
    await rig.passChecks();
    await rig.eventually(rig.unmet).toEqual([]);

    github.reviews[5].state = "COMMENTED";
    await rig.hint();
    await rig.eventually(rig.status).toBe("Blocked");
    expect(await rig.unmet()).toEqual(["No answer has come to 1 comment on the pull request"]);
    expect(await rig.repairs()).toHaveLength(1);
  });

  test("polls are conditional, and a webhook counts only when it is signed", async (context) => {
    const { expect } = context;
    const { github, api, slug, webhook, ...rig } = await createRig(plane, context);
    await rig.ready();
    await rig.eventually(() => github.statusesOf("pulls/list-review-comments")).toContain(304);
    expect(github.requests.filter(({ status }) => status === 304).length).toBeGreaterThanOrEqual(5);
    expect(await rig.unmet()).toEqual([]);

    const heardAt = async () => (await api.getGitHub({ slug })).connection?.heardAt;
    expect((await deliver({ ...webhook, secret: "another" }, "{}")).status).toBe(401);
    expect((await fetch(webhook.url, { method: "POST", body: "{}" })).status).toBe(401);
    expect((await deliver(webhook, "not JSON")).status).toBe(400);
    expect(await heardAt()).toBeNull();
    expect((await deliver(webhook, `payload=${encodeURIComponent('{"zen":"Hello"}')}`)).status).toBe(204);
    expect(await heardAt()).not.toBeNull();
  });

  test("an App signs in with a PKCS#1 key, the test names what it lacks, and no secret comes back", async (context) => {
    const { expect } = context;
    const keys = generateKeyPairSync("rsa", { modulusLength: 2048 });
    const pem = keys.privateKey.export({ type: "pkcs1", format: "pem" }).toString();
    const { github, api, slug, ...rig } = await createRig(plane, context, { appKey: keys.publicKey });
    const connect = (fields: object) => api.connectGitHub({ slug, ...github.connection, ...fields });
    const asApp = (privateKey: string) => connect({ credential: { type: "app", appId: 7, privateKey } });
    const missing = async () =>
      (await api.getGitHub({ slug })).connection?.findings?.flatMap((each) => each.missing ?? []);

    await rig.eventually(missing).toEqual([]);
    await expect(asApp(pem.slice(0, 200))).rejects.toThrow("Paste the whole .pem file");
    await expect(connect({ apiUrl: "http://github.test" })).rejects.toThrow("Use an https:// address");
    await connect({ repository: "acme/shoq" });
    await rig.eventually(missing).toEqual([expect.stringContaining("no such repository")]);
    await connect({ credential: { type: "token", token: "ghp_revoked" } });
    await rig.eventually(missing).toEqual([expect.stringContaining("does not accept the credential")]);

    github.appPermissions.contents = "read";
    github.meddleOnce("repos/list-deployments", () => no(403, "Resource not accessible by integration"));
    await asApp(`\uFEFF${pem.replaceAll("\n", "\r\n")}`);
    await rig
      .eventually(missing)
      .toEqual(["The App needs Contents: read and write", "The credential needs Deployments: read"]);
    await rig.ready();
    expect(github.statusesOf("apps/create-installation-access-token")).toEqual([201]);

    const audit = async () => JSON.stringify(await api.listAudit({ limit: 200 }));
    await rig.eventually(audit).toContain("acme/shoq");
    const shown = (await audit()) + JSON.stringify([await api.getGitHub({ slug }), await api.listEvents({ slug })]);
    for (const secret of [TOKEN, INSTALLATION_TOKEN, "PRIVATE KEY", rig.webhook.secret])
      expect(shown).not.toContain(secret);

    await api.disconnectGitHub({ slug });
    await rig.merge(await rig.change());
    expect((await rig.take("merge")).brief).toMatchObject({ action: "merge" });
  });

  test("a preview is found among the deployments, and must serve the commit", async (context) => {
    const { expect } = context;
    const { github, ...rig } = await createRig(plane, context, { preview: "deployments", requireReview: true });
    const stale = await startSampleSite();
    context.onTestFinished(stale.close);
    const { commit } = await rig.work();
    await rig.passChecks();
    github.deployments.push({ sha: commit, state: "success", url: stale.url });
    await rig.until({ preview: { url: stale.url, isReady: false } });
    expect(await rig.api.claim({ slug: rig.slug, runner: "laptop" })).toBeNull();

    // The stand-in serves its logs as plain pages.
    const url = new URL(`/logs/${github.logs.push(`Built from ${commit}`) - 1}`, github.connection.apiUrl).href;
    github.deployments.push({ sha: commit, state: "success", url }, { sha: commit, state: "failure", url: stale.url });
    await rig.hint();
    expect((await rig.take("agent")).brief.review).toMatchObject({ commit, previewUrl: url });
  });
});
