import { MINUTE, SECOND } from "../../../protocol/time.ts";
import type { World } from "../world.ts";
import { chains, type Project } from "./set-up.ts";

const statuses = ["Backlog", "Todo", "Todo", "Todo", "InProgress", "Blocked", "Review", "Done"];
const assignees = ["programmer", "programmer", "reviewer", "owner", null];

/** Works on a board until the faults end, without waiting for one answer before asking the next thing. */
export async function playPerson(world: World, { slug, defaults }: Project): Promise<void> {
  const { fate } = world;
  const { dice } = fate;
  const repository = world.repositories[slug];
  const ask: World["ask"] = (name, fields) => world.ask(name, { slug, ...fields });
  const seen = (sql: string) => dice.pick(world.board(slug).query(sql)) ?? { id: 1 };
  const ticket = () => seen("select id from tickets order by id desc limit 10");
  const change = () => seen('select id, head as "commit", branch from changes order by id desc limit 4');

  async function decide(): Promise<void> {
    const approval = seen("select id, digest from approvals where ended_at is null");
    if (approval.digest)
      await ask("decideApproval", { ...approval, decision: dice.chance(0.85) ? "approved" : "rejected" });
  }
  async function merge(): Promise<void> {
    const { id, commit } = change();
    if (commit) await ask("mergeChange", { id, commit, reason: dice.pick([undefined, "Needed now"]) });
  }
  async function halt(name: "Board" | "Workspace"): Promise<void> {
    for (let times = dice.between(1, 2); times > 0; times--) {
      await ask(`halt${name}`, {});
      await fate.pause(SECOND, 30 * SECOND);
      await ask(`resume${name}`, {});
    }
  }
  async function push(): Promise<void> {
    const { branch } = change();
    if (!branch) return;
    fate.count("push by a person");
    repository.tips.set(branch, repository.newCommit());
  }

  const acts: [number, () => Promise<unknown>][] = [
    [4, () => ask("createTicket", { title: "Work", status: "Todo", assignee: "programmer" })],
    [1, () => ask("createTicket", { title: "Idea", status: dice.pick(statuses), assignee: dice.pick(assignees) })],
    [1.5, () => ask("moveTicket", { ...ticket(), status: dice.pick(statuses) })],
    [0.7, () => ask("updateTicket", { ...ticket(), assignee: dice.pick(assignees) })],
    [0.7, () => ask("updateTicket", { ...ticket(), priority: dice.pick(["low", "high"]) })],
    [0.3, () => ask("updateTicket", { ...ticket(), dependsOn: [ticket().id] })],
    [1.5, () => ask("createComment", { ...ticket(), body: "More" })],
    [0.3, () => ask("deleteTicket", ticket())],
    [1, () => ask("retryTicket", ticket())],
    [0.5, () => ask("stopJob", seen("select id from jobs where ended_at is null"))],
    [4, decide],
    [1, merge],
    [0.8, () => ask(dice.pick(["revertChange", "recheckChange", "closeChange"]), { id: change().id })],
    [0.4, push],
    [0.3, async () => repository.moveBase()],
    [0.5, () => ask("releaseBrake", { key: dice.pick(["blocked", "depth", `ticket-${ticket().id}`]) })],
    [0.3, () => halt("Board")],
    [0.2, () => halt("Workspace")],
    [2, () => ask("resumeBoard", {})],
    [0.5, () => world.ask("resumeWorkspace", {})],
    [0.4, () => ask("updatePolicy", { autoMerge: dice.chance(0.85) })],
    [0.5, () => ask("putAutomations", { automations: [...defaults, ...chains.filter(() => dice.chance(0.7))] })],
  ];
  while (!fate.isCalm) {
    fate.spawn(dice.weighted(acts));
    await fate.pause(0, MINUTE / 2);
  }
}

/** Does what a person is asked to do, and makes no new work. */
export async function clearTheWay(world: World, { slug, defaults }: Project): Promise<void> {
  const ask: World["ask"] = (name, fields) => world.ask(name, { slug, ...fields });
  const { query } = world.board(slug);
  const lifted = { runsPerTicket: null, ticketBudgetUsd: null, blockedToSlow: null, blockedToStop: null };
  const unlimited = { dailyBudgetUsd: null, dailyPushes: null, dailyMerges: null };

  await ask("resumeWorkspace", {});
  await ask("resumeBoard", {});
  await ask("updatePolicy", { ...lifted, ...unlimited, autoMerge: true });
  await ask("updateMember", { name: "reviewer", profile: { autonomy: "report" } });
  await ask("putAutomations", { automations: defaults });
  await ask("releaseBrake", { key: "depth" });
  for (const { key } of query("select substr(key, 7) as key from problems where key like 'brake:agent-%'"))
    await ask("releaseBrake", { key });
  for (const { id } of query("select distinct ticket_id as id from jobs where ended_at is null and ticket_id not null"))
    await ask("updateTicket", { id, dependsOn: [] });
  for (const approval of query("select id, digest from approvals where ended_at is null"))
    await ask("decideApproval", { ...approval, decision: "approved" });
}
