import { createHash } from "node:crypto";
import { chmodSync, existsSync, globSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { afterAll, beforeAll, expect } from "vitest";
import { KITTYCLAW_PATH } from "../../protocol/kittyclaw-routes.ts";
import { readEveryPage } from "../../protocol/paging.ts";
import { type ControlPlane, startControlPlane } from "../support/control-plane.ts";
import { addProject, columnsNamed, insert } from "../support/kittyclaw-data.ts";
import { createRepository, writeFiles } from "../support/repository.ts";
import { type Machine, test } from "./command.ts";

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
});
afterAll(() => plane.stop());

const [PICTURE, LOST] = [`${"a".repeat(32)}.png`, `${"b".repeat(32)}.png`];
const dataIn = ({ folder }: Machine) => join(folder, "KittyClaw");
const run = (machine: Machine, args: string[] = [], url = plane.url) =>
  machine.signalbox(["import", "kittyclaw", ...args], {
    env: { KITTYCLAW_DATA_DIR: dataIn(machine), SIGNALBOX_URL: url, SIGNALBOX_TOKEN: plane.adminToken },
  });

async function bringOver(machine: Machine, ...args: string[]) {
  const { stdout, all, exitCode } = await run(machine, [...args, "--json"]);
  expect(exitCode, all).toBe(0);
  const {
    projects: [project],
    notes,
  } = JSON.parse(stdout);
  return {
    ...project,
    added: Object.fromEntries(project.counts.filter(({ added }) => added).map(({ what, added }) => [what, added])),
    said: [...project.notes, ...notes].flatMap(({ what, items }) =>
      (items.length > 0 ? items : [""]).map((item) => `${what}: ${item}`),
    ),
  };
}

const saying = (...patterns: RegExp[]) => expect.arrayContaining(patterns.map((each) => expect.stringMatching(each)));
const ticketsOf = (slug: string) => readEveryPage((paging) => plane.api.listTickets({ slug, ...paging }));
const bodiesOn = async (slug: string, id: number) =>
  (await plane.api.listComments({ slug, id })).items.map(({ body }) => body);

function fingerprint(folder: string) {
  const entries = globSync("**", { cwd: folder }).map((name) => join(folder, name));
  return entries.sort().map((path) => {
    const file = statSync(path);
    return [path, file.mtimeMs, file.isFile() && createHash("sha256").update(readFileSync(path)).digest("hex")];
  });
}

const agentRun = (agent: string) => ({ type: "runAgent", agent });
const automations = [
  {
    id: "dispatch",
    trigger: { type: "ticketInColumn", seconds: 30, columns: ["Todo"], maxConsecutiveRuns: 5 },
    conditions: [{ type: "ticketCountInColumn", columns: ["InProgress"], sameAssignee: true }],
    actions: [{ type: "moveTicketStatus", to: "InProgress" }, agentRun("{assignee}")],
  },
  { id: "on-done", trigger: { type: "statusChange", to: "Done" }, actions: [agentRun("committer")] },
  { id: "on-done", trigger: { type: "statusChange", to: "Done" }, actions: [agentRun("evaluator")] },
  { id: "feedback", trigger: { type: "ticketCommentAdded" }, actions: [agentRun("artist")] },
  { id: "team", trigger: { type: "interval" }, actions: [{ type: "startTeamRun" }] },
  { id: "never", trigger: { type: "interval", cron: "99 * * * *" } },
];

test("an import can be run twice: same result, ticket numbers kept, and nothing starts running until a person says so", async ({
  machine,
}) => {
  const { api } = plane;
  const slug = "shop";
  const { dir } = await createRepository(join(machine.folder, "code"), {
    files: {
      ".agents/automations.json": `\uFEFF${JSON.stringify({ Automations: automations, dailyBudgetUsd: 12 })}`,
      ".agents/programmer/SKILL.md": "Write code.",
      ".agents/committer/SKILL.md": "Commit what is done.",
      ".agents/programmer/memory.md": "## Lessons\r\n- [+2] Keep money in cents.\r\n",
    },
  });
  await writeFiles(dir, { ".agents/artist/SKILL.md": "Draw.", ".dashboard/sales/tile.yaml": "title: Sales" });
  await writeFiles(dataIn(machine), { [`uploads/${PICTURE}`]: "pixels", "uploads/pasted-in-chat.png": "others" });
  const picture = `![](/uploads/${PICTURE})`;
  const db = addProject(
    dataIn(machine),
    { Slug: slug, Name: "The shop", WorkspacePath: String.raw`C:\Code\CHECKOUT`, FallbackModel: "haiku" },
    {
      Members: ["owner", "programmer", "artist", "accountant"].map((Slug) => ({ Name: Slug, Slug })),
      Labels: [{ Name: "Bug", Color: "#ff0000" }],
      TicketLabels: [{ TicketsId: 7, LabelsId: 1 }],
      Tickets: [
        { Id: 3, Title: "Second", Status: "Todo", SortOrder: 2, AssignedTo: "programmer", Description: picture },
        { Id: 7, Title: "Refunds", Status: "Todo", SortOrder: 1, AssignedTo: "programmer", Priority: 2, ParentId: 9 },
        { Id: 9, Status: "Done", CreatedBy: "agent:artist", Description: `${picture} ![](/uploads/${LOST})` },
        { Id: 40 },
      ],
      Comments: [{ TicketId: 7, Content: "@owner, see the ledger", Author: "artist" }],
      ActivityEntries: [{ TicketId: 7, Text: "Backlog → Todo", CreatedAt: "2026-05-30 08:00:00" }],
    },
    "pragma journal_mode = wal; pragma wal_autocheckpoint = 0",
  );
  db.exec("delete from Tickets where Id = 40");
  expect(statSync(join(dataIn(machine), "projects/shop.db-wal")).size).toBeGreaterThan(0);
  chmodSync(join(dataIn(machine), "projects/shop.db"), 0o444);
  const source = () => [dataIn(machine), dir, join(dir, ".git")].map(fingerprint);
  const before = source();
  const mapped = ["--map-path", "c:/=/nowhere", "--map-path", `c:/code/=${join(machine.folder, "code")}`];

  const dry = await bringOver(machine, ...mapped, "--dry-run");
  expect((await api.listBoards({})).items.map((board) => board.slug)).not.toContain(slug);
  const first = await bringOver(machine, ...mapped);
  expect(first).toEqual(dry);
  expect(first.added).toMatchObject({ tickets: 3, comments: 1, activity: 1, files: 2, automations: 4, lessons: 1 });
  expect(first.said).toEqual(
    saying(
      /one shared checkout were turned off: on-done: it commits/,
      /cannot work here: team: actions\[0\].type: "startTeamRun" is unknown$/,
      /cannot work here: never: trigger.cron/,
      /no meaning here: dispatch: maxConsecutiveRuns$/,
      /missing from uploads.*#9: b+\.png/,
      /^Dashboard tiles.*sales/,
      /resume --board shop$/,
    ),
  );
  expect(first.said.filter((line) => line.includes("no imported ticket"))).toEqual([
    expect.stringMatching(/chat.png$/),
  ]);
  expect(first.said.filter((line) => line.startsWith("Commit"))).toEqual([expect.stringMatching(/artist\/SKILL.md$/)]);

  const everything = async () => ({
    board: await api.getBoard({ slug }),
    tickets: await ticketsOf(slug),
    timeline: (await api.getTimeline({ slug, id: 7 })).items,
    automations: (await api.getAutomations({ slug })).automations,
    files: (await api.listAttachments({ slug, id: 9 })).items,
    lessons: (await api.listLessons({ slug })).items,
  });
  const once = await everything();
  const second = await bringOver(machine, ...mapped);
  expect([second.added, second.said]).toEqual([{}, first.said]);
  expect(await everything()).toEqual(once);
  expect(source()).toEqual(before);
  db.close();

  const link = `/api/v1/boards/shop/attachments/${once.files[0].id}/content`;
  expect(once).toMatchObject({
    board: { name: "The shop", halts: [{ source: "person" }], jobs: { ready: 0 }, policy: { dailyBudgetUsd: 12 } },
    tickets: [
      { id: 7, priority: "high", labels: ["Bug"], parentId: 9, createdAt: "2026-05-31T18:53:50.123Z", unread: false },
      { id: 3, status: "Todo", assignee: "programmer" },
      { id: 9, createdBy: { kind: "agent", name: "artist" }, description: `![](${link}) ![](/uploads/${LOST})` },
    ],
    timeline: [
      { type: "activity.imported", at: "2026-05-30T08:00:00.000Z", data: { text: "Backlog → Todo" } },
      { comment: { body: "@owner, see the ledger", author: { kind: "agent", name: "artist" }, mentions: [] } },
    ],
    automations: [{ id: "dispatch" }, { id: "on-done", enabled: false }, { id: "on-done-2", enabled: true }, {}],
    lessons: [{ agent: "programmer", rule: "Keep money in cents." }],
  });
  const members = Object.fromEntries(once.board.members.map((member) => [member.name, member]));
  expect(members).toMatchObject({ artist: { profile: { fallbackModel: "haiku" } }, accountant: { kind: "person" } });
  expect((await api.searchTickets({ q: "ledger" })).items).toMatchObject([{ board: slug, ticketId: 7 }]);
  await api.deleteTicket({ slug, id: 3 });
  expect(Buffer.from((await api.getAttachmentContent({ slug, id: once.files[0].id })).content).toString()).toBe(
    "pixels",
  );
  expect((await api.createTicket({ slug, title: "Made here" })).id).toBe(41);

  expect(await api.claim({ slug, runner: "laptop" })).toBeNull();
  await api.resumeBoard({ slug });
  const { job, token } = await api.claim({ slug, runner: "laptop" });
  expect(job).toMatchObject({ ticketId: 7, agent: "programmer" });
  const headers = { Authorization: `Bearer ${token}` };
  const forSkill = await fetch(`${plane.url}${KITTYCLAW_PATH}/api/projects/shop/tickets/7`, { headers });
  expect(await forSkill.json()).toMatchObject({
    comments: [{ content: "@owner, see the ledger", author: "artist" }],
    activities: [
      { text: "Backlog → Todo", author: "owner", createdAt: "2026-05-30T08:00:00.000Z" },
      { text: "moved the ticket: Todo → InProgress" },
    ],
  });
  expect((await api.listFirings({ slug })).items.map(({ automationId }) => automationId)).toEqual(["dispatch"]);
});

test("a second import brings what is new, and leaves what people have done meanwhile", async ({ machine }) => {
  const { api } = plane;
  const slug = "blog";
  await writeFiles(dataIn(machine), { "projects/blog/.agents/programmer/memory.md": "- Spell out dates." });
  const db = addProject(
    dataIn(machine),
    { Slug: slug },
    {
      Labels: [{ Name: "bug" }, { Name: "chore" }],
      Tickets: [{ Title: "Edited here" }, { Title: "Deleted here" }, { Title: "Edited there" }],
      Comments: [{ TicketId: 1, Content: "Early" }],
    },
  );
  await bringOver(machine);
  const { columns } = await api.resumeBoard({ slug }).then(() => api.getBoard({ slug }));
  await api.updateTicket({ slug, id: 1, title: "Mine" });
  await api.deleteTicket({ slug, id: 2 });
  await api.createTicket({ slug, title: "Made here" });
  await api.updateLabel({ slug, name: "bug", newName: "fault" });
  await api.deleteLabel({ slug, name: "chore" });
  await api.updateColumn({ slug, id: columns.find(({ role }) => role === "todo").id, name: "Next" });
  await api.deleteLesson({ slug, id: 1 });
  await bringOver(machine);
  expect((await api.getBoard({ slug })).halts).toEqual([]);

  db.exec("update Tickets set Title = 'Theirs', Status = 'Done'");
  insert(db, {
    Tickets: [
      { Title: "Made there", Status: "Todo", AssignedTo: "programmer" },
      { Description: "After #4, as #3", ParentId: 4 },
    ],
    TicketLabels: [1, 2].map((LabelsId) => ({ TicketsId: 4, LabelsId })),
    Comments: [1, 2, 4].map((TicketId) => ({ TicketId, Content: "Late" })),
  });
  db.close();
  const { added, said } = await bringOver(machine);
  expect(added).toEqual({ tickets: 2, comments: 2 });
  expect(said).toEqual(saying(/new ones: #4 is #6$/, /edited here too: #1$/, /stay deleted: #2$/));
  expect((await ticketsOf(slug)).sort((one, other) => one.id - other.id)).toMatchObject([
    { id: 1, title: "Mine", status: "Backlog" },
    { id: 3, title: "Theirs", status: "Done" },
    { id: 4, title: "Made here" },
    { id: 5, description: "After #6, as #3", parentId: 6 },
    { id: 6, title: "Made there", status: "Next", labels: ["fault"] },
  ]);
  expect(await Promise.all([1, 4, 6].map((id) => bodiesOn(slug, id)))).toEqual([["Early", "Late"], [], ["Late"]]);
  expect((await api.listLessons({ slug })).items).toEqual([]);
  expect((await api.getBoard({ slug })).labels).toMatchObject([{ name: "fault" }]);

  expect(await api.claim({ slug, runner: "laptop" })).toBeNull();
  await api.resumeBoard({ slug });
  expect((await api.claim({ slug, runner: "laptop" })).job.ticketId).toBe(6);
});

test("an odd database comes over, and the account names all that did not fit", async ({ machine }) => {
  const { api } = plane;
  const slug = "odd";
  const long = `${"word ".repeat(30_000)}end`;
  const chain = Array.from({ length: 12 }, (_, at) => ({ Id: 20 + at, ParentId: at > 0 ? 19 + at : null }));
  const labels = Array.from({ length: 201 }, (_, at) => ({ Name: `label ${at + 1}` }));
  addProject(
    dataIn(machine),
    { Slug: slug, IsPaused: 1, WorkspacePath: String.raw`D:\gone` },
    {
      BoardColumns: [
        ...columnsNamed("In Progress", "OwnerReview", "Ideas", "ideas"),
        { Name: "Fini", Color: "#3ECF8E", SortOrder: 9 },
      ],
      Members: [{ Name: "Zoé Test", Slug: "" }],
      Labels: labels,
      TicketLabels: labels.slice(0, 21).map((_, at) => ({ TicketsId: 1, LabelsId: at + 1 })),
      Tickets: [
        {
          Id: 1,
          Title: "t".repeat(400),
          Description: long,
          Status: "Limbo",
          ParentId: 2,
          Priority: "Critical",
          AgentTokens: 5,
        },
        {
          Id: 2,
          Title: " ",
          Description: "a\0b",
          Status: "ideas",
          ParentId: 1,
          AssignedTo: "ghost",
          CreatedAt: "soon",
        },
        {
          Id: 3,
          Status: "Scheduled",
          FireAt: "2999-01-01 09:00:00",
          ParentId: 99,
          CreatedBy: "automation",
          Priority: 7,
        },
        ...chain,
      ],
      Comments: [
        { TicketId: 2, Content: long },
        { TicketId: 77, Content: "Lost" },
      ],
    },
    `drop table ActivityEntries; alter table Tickets drop column SortOrder; alter table Tickets add column SortORDER integer;
     alter table Tickets add column FireAt; alter table Tickets add column AgentTokens;
     create table ChatMessages (Text); insert into ChatMessages values ('Hi');
     create table "Pipe lines" (Name); insert into "Pipe lines" values ('Main')`,
  ).close();

  expect((await bringOver(machine)).said).toEqual(
    saying(
      /^Tables: ChatMessages \(1 row\): the chat/,
      /^Tables: Pipe lines/,
      /no place here: Tickets.AgentTokens/,
      /read as empty: ActivityEntries/,
      /workspace D:\\gone was not found/,
      /same name became one: ideas/,
      /circle: #2 was under #1/,
      /no longer exist: #3 was under #99/,
      /moved up: #31 was under #30/,
      /limit of 200: label 201/,
      /limit of 20 on a ticket: #1: label 21/,
      /unassigned: #2: ghost/,
      /^Times that cannot be read.*#2/,
      /of no ticket: comment 2/,
      /^The project was paused/,
    ),
  );
  const board = await api.getBoard({ slug });
  expect(board.columns.map(({ name, role }) => `${name} ${role}`)).toEqual([
    ...["In Progress in-progress", "Blocked blocked", "OwnerReview review", "Ideas null", "Fini done", "Limbo null"],
    ...["Scheduled scheduled", "Todo todo", "Backlog backlog"],
  ]);
  expect(board.members).toContainEqual(expect.objectContaining({ name: "zoe-test", displayName: "Zoé Test" }));
  const tickets = Object.fromEntries((await ticketsOf(slug)).map((ticket) => [ticket.id, ticket]));
  expect(tickets).toMatchObject({
    1: {
      status: "Limbo",
      parentId: 2,
      priority: "critical",
      description: expect.stringMatching(/^t{400}\n.*\[The whole text\]/s),
    },
    2: { title: "Untitled", description: "a\uFFFDb", status: "Ideas", parentId: null, assignee: null },
    3: { scheduledAt: "2999-01-01T09:00:00.000Z", createdBy: { kind: "automation" }, priority: "normal" },
    31: { parentId: 29 },
  });
  const [whole] = (await api.listAttachments({ slug, id: 2 })).items;
  expect(Buffer.from((await api.getAttachmentContent({ slug, id: whole.id })).content).toString()).toBe(long);

  await writeFiles(machine.folder, {
    "found/.agents/zoe-test/SKILL.md": "Test.",
    "found/.agents/automations.json": JSON.stringify({
      automations: [{ ...automations[3], actions: [agentRun("zoe-test")] }],
    }),
  });
  await bringOver(machine, "--map-path", String.raw`D:\GONE=found`);
  expect((await api.getAutomations({ slug })).automations).toMatchObject([{ id: "feedback", enabled: true }]);
  expect((await api.getBoard({ slug })).members).toContainEqual(
    expect.objectContaining({ name: "zoe-test", kind: "agent" }),
  );
});

test("a project whose name left its slug empty comes over", async ({ machine }) => {
  addProject(dataIn(machine), { Slug: "", Name: "日本語" }, { Tickets: [{}] }).close();
  expect(await bringOver(machine)).toMatchObject({ project: "日本語", board: "project-1", added: { tickets: 1 } });
});

test("rules that would feed on their own commits are off, and the account tells what the others will do", async ({
  machine,
}) => {
  const onCommit = (agent: string) => ({ id: agent, trigger: { type: "gitCommit" }, actions: [agentRun(agent)] });
  const remember = { type: "consolidateAgentMemory", agent: "programmer", maxTurns: 5, instructionFile: "memory.md" };
  const others = [
    { id: "work", trigger: { type: "statusChange", to: "Todo" }, actions: [agentRun("programmer"), remember] },
    {
      id: "hand-on",
      trigger: { type: "statusChange", to: "Review" },
      actions: [{ type: "assignTicket", slug: "gone" }],
    },
  ];
  await writeFiles(join(dataIn(machine), "projects/rules/.agents"), {
    "automations.json": JSON.stringify({ automations: [onCommit("documentalist"), onCommit("auditor"), ...others] }),
    "documentalist/SKILL.md": "Keep the docs true.",
  });
  addProject(dataIn(machine), { Slug: "rules" }).close();

  const { said } = await bringOver(machine);
  const { automations } = await plane.api.getAutomations({ slug: "rules" });
  expect(automations.flatMap(({ id, enabled }) => (enabled ? [] : id))).toEqual(["documentalist"]);
  expect(said).toEqual(saying(/turned off: documentalist/, /^The memory actions/, /become agents: hand-on: gone$/));
  expect(said.join()).not.toContain("maxTurns");
});

test("an import that broke off is finished by running it again", async ({ machine, onTestFinished }) => {
  const Tickets = Array.from({ length: 3 }, () => ({ Description: `![](http://localhost:5230/uploads/${PICTURE})` }));
  const Comments = Array.from({ length: 2100 }, (_, at) => ({ TicketId: 1 + (at % 3), Content: `Number ${at}` }));
  await writeFiles(dataIn(machine), { [`uploads/${PICTURE}`]: "pixels" });
  addProject(dataIn(machine), { Slug: "long" }, { Tickets, Comments }).close();

  let batches = 0;
  const cutting = createServer(async (request, response) => {
    const body = await buffer(request);
    if (request.url.endsWith("/records") && ++batches === 2) return void response.destroy();
    const { method, headers } = request;
    const reply = await fetch(plane.url + request.url, {
      ...{ method, body: method === "GET" ? undefined : body },
      headers: { authorization: headers.authorization },
    });
    response
      .writeHead(reply.status, { "content-type": reply.headers.get("content-type") ?? "" })
      .end(await reply.text());
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void cutting.close());
  await new Promise((resolve) => cutting.once("listening", resolve));

  const broken = await run(machine, [], `http://127.0.0.1:${(cutting.address() as AddressInfo).port}`);
  expect([broken.exitCode, broken.stderr]).toEqual([1, expect.stringMatching(/long: 1000 of 2103.*does not answer/s)]);
  expect(await plane.api.getImport({ slug: "long" })).toMatchObject({
    unfinishedSince: expect.any(String),
    traffic: { lastDelivery: null, lastError: { what: expect.stringContaining("does not answer") } },
  });

  expect((await bringOver(machine)).added).toEqual({ tickets: 1, comments: 1102, files: 1 });
  for (const id of [1, 2, 3]) {
    const stored = await readEveryPage((paging) => plane.api.listComments({ slug: "long", id, ...paging }));
    expect(stored.map(({ body }) => body)).toEqual(
      Comments.filter(({ TicketId }) => TicketId === id).map(({ Content }) => Content),
    );
    expect((await plane.api.listAttachments({ slug: "long", id })).items).toHaveLength(1);
  }
});

test("a board that the import did not make is left alone, and so is one whose database is damaged", async ({
  machine,
}) => {
  const folder = dataIn(machine);
  expect((await run(machine)).stderr).toContain("There is no registry.db");
  await plane.api.createBoard({ name: "taken" });
  for (const Slug of ["taken", "damaged", "fine"]) addProject(folder, { Slug }, { Tickets: [{}] }).close();
  writeFileSync(join(folder, "projects/damaged.db"), "This is not a database, whatever its name.");

  const { exitCode, stdout, stderr } = await run(machine);
  expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/^fine → board fine\n.*tickets +1 +1\n/s)]);
  expect(stderr).toMatch(/--project taken=taken-kittyclaw.*damaged.db cannot be read/s);
  expect(await ticketsOf("taken")).toEqual([]);
  expect(await plane.api.getBoard({ slug: "damaged" }).catch(({ problem }) => problem.status)).toBe(404);
  expect(existsSync(join(folder, "projects/damaged.db-journal"))).toBe(false);

  expect(await bringOver(machine, "--project", "Taken=other")).toMatchObject({ board: "other", added: { tickets: 1 } });
  expect((await bringOver(machine, "--project", "taken")).board).toBe("other");
  expect((await run(machine, ["--project", "nope"])).stderr).toContain("It has taken, damaged, fine");
});
