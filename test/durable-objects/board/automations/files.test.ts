import { expect, test } from "vitest";
import { boardWith, file, inColumn, move, rule, run, say } from "../../../support/automations.ts";
import { refusalOf, send } from "../../../support/workerd.ts";

async function put(board, body) {
  const response = await send("PUT", `/boards/${board.slug}/automations`, { body });
  return { status: response.status, ...(await response.json()) };
}

test("a file as people save it gives the same set as a clean one", async () => {
  const board = await boardWith();
  const clean = await put(board, {
    automations: [
      {
        ...rule("Look", inColumn("Review"), run("reviewer", { env: { Type: "x" } })),
        conditions: [{ type: "priority", priorities: ["high"] }],
      },
    ],
  });
  const typed = [
    "\ufeff// Saved on Windows",
    '{ "Automations": [ { "ID": "Look", "Name": null, "mine": 1,',
    '  "TRIGGER": { "uiTypeKey": "x", "Type": "TicketInColumn", "Columns": ["Review",], "seconds": 30, "assigneeSlug": "" },',
    '  /* only what matters */ "conditions": [{ "type": "priority", "priorities": ["Required"] }],',
    "",
    '  "actions": [{ "type": "runagent", "Agent": "Reviewer", "env": { "Type": "x" }, "restoreStatusOnFail": true }], }, ], }',
  ].join("\r\n");
  expect((await put(board, typed)).automations).toEqual(clean.automations);
  expect(await put(board, '{\r\n "automations": [}')).toMatchObject({
    status: 400,
    detail: expect.stringContaining("line 2, column 18"),
  });
  expect((await put(board, '{ "automations": [{ "id": "a", "ID": "b" }] }')).errors).toEqual([
    { field: "automations[0].id", message: expect.stringContaining("twice") },
  ]);
});

test("an automation that can never work is refused when saved", async () => {
  const board = await boardWith();
  const saved = await board.getAutomations();
  const hourly = { type: "interval", seconds: 3600 };
  const patterns = ["(?<=a)b", "(a{99}){9}"].map((pattern) => ({ type: "textMatches", pattern }));
  const request = (url) => ({ type: "httpRequest", url });
  const automations = [
    rule("one", inColumn("Todo", "Doing"), { type: "enqueueMerge" }, move("Shipped"), run("newcomer")),
    rule(
      "one",
      { type: "interval", cron: "every day" },
      run("owner"),
      run("Not a name!"),
      say("Hello"),
      run("{assignee}"),
    ),
    {
      ...rule("two", { type: "jobEnded", automationId: "none" }),
      conditions: [{ type: "anyOf", conditions: patterns }],
    },
    rule(
      "three",
      hourly,
      request("https://{ticketTitle}.example"),
      request("http://0x7f.1/"),
      request("ftp://example.com"),
      file("Far", { board: "nowhere" }),
    ),
    {
      trigger: { type: "interval", cron: "0 9 * * *", timeZone: "Mars/Olympus" },
      actions: [{ type: "runCommand", command: "x", env: { PATH: "." } }],
    },
    null,
    {
      ...rule("moved", { type: "statusChange" }, { type: "assignTicket", slug: "{mentioned}" }),
      conditions: [{ type: "textMatches", field: "event", pattern: "x" }],
    },
    { ...rule("hook", { type: "webhook" }), conditions: [{ type: "textMatches", pattern: "x" }] },
  ];
  const { errors } = await refusalOf(board.putAutomations({ automations, dailyBudgetUsd: 1 }));
  expect(errors.map(({ field }) => field.slice("automations".length)).sort()).toEqual([
    ...["[0].actions[0].type", "[0].actions[1].to", "[0].trigger.columns[1]"],
    ...[
      "[1].actions[0].agent",
      "[1].actions[1].agent",
      "[1].actions[2].type",
      "[1].actions[3].agent",
      "[1].id",
      "[1].trigger.cron",
    ],
    ...[
      "[2].conditions[0].conditions[0].pattern",
      "[2].conditions[0].conditions[1].pattern",
      "[2].trigger.automationId",
    ],
    ...["[3].actions[0].url", "[3].actions[1].url", "[3].actions[2].url", "[3].actions[3].board"],
    ...["[4].actions[0].env.PATH", "[4].id", "[4].trigger.timeZone", "[5].id", "[5].trigger"],
    ...["[6].actions[0].slug", "[6].conditions[0].field", "[7].conditions[0].field"],
  ]);
  expect(errors.find(({ field }) => field.endsWith("[1].to")).message).toMatch(
    /^There is no column "Shipped".*\(in "one"\)$/,
  );

  const { members, policy } = await board.getBoard();
  expect([
    await board.getAutomations(),
    members.some(({ name }) => name === "newcomer"),
    policy.dailyBudgetUsd,
  ]).toEqual([saved, false, 50]);
});

test("saving creates the members that a file names, sets its budget, and says so; checking only says so", async () => {
  const board = await boardWith();
  const script = { type: "executePowerShell", script: "Write-Host {ticketTitle}" };
  const set = {
    automations: [rule("docs", inColumn("Review"), script, run("scribe")), rule("empty", inColumn("Done"))],
    dailyBudgetUsd: 12.5,
    minDescriptionLength: 5,
  };
  const hasScribe = async () =>
    (await board.listMembers()).items.some(({ name, kind }) => name === "scribe" && kind === "agent");
  const checked = await board.checkAutomations(set);
  expect([checked.createdMembers, await hasScribe()]).toEqual([["scribe"], false]);

  const { createdMembers, notices } = await board.putAutomations(set);
  expect([createdMembers, await hasScribe(), (await board.getPolicy()).dailyBudgetUsd]).toEqual([
    ["scribe"],
    true,
    12.5,
  ]);
  expect(notices).toMatchObject([
    { automationId: "docs", field: "actions[0]", message: expect.stringContaining('"runCommand"') },
    { automationId: "empty", field: "actions" },
    { field: "dailyBudgetUsd" },
  ]);
  expect(checked.notices).toEqual(notices);

  const { id } = await board.createTicket({ title: "Terse", status: "Review" });
  expect([await board.claim({ runner: "laptop", kinds: ["agent", "command"] }), await board.said({ id })]).toEqual([
    null,
    [expect.stringContaining("5 characters")],
  ]);
  await board.updateTicket({ id, description: "Longer" });
  expect(await board.work()).toEqual(["scribe"]);
});

test("automations follow a column's new name, and what they name cannot be deleted", async () => {
  const board = await boardWith([
    rule("park", { type: "statusChange", from: "Todo" }, move("Backlog"), run("auditor")),
  ]);
  const { columns } = await board.getBoard();
  await board.updateColumn({ id: columns[0].id, name: "Icebox" });
  expect((await board.getAutomations()).automations.at(-1).actions[0].to).toBe("Icebox");
  expect((await refusalOf(board.deleteMember({ name: "auditor" }))).status).toBe(409);
});

// Two ways in which KittyClaw's files hand a ticket to an agent. Both rely on it polling, which must not repeat a run here.
const polling = (columns, fields) => ({ type: "ticketInColumn", seconds: 30, columns, ...fields });
const withMemory = (agent) => [
  run(agent, { concurrencyGroup: agent, maxTurns: 100 }),
  ...["consolidate", "commit"].map((verb) => ({ type: `${verb}AgentMemory`, agent })),
];
const afterwards = [
  rule("test", { type: "statusChange", pollSeconds: 30, to: "Review" }, ...withMemory("qa-tester")),
  rule("wrap-up", { type: "statusChange", pollSeconds: 30, to: "Done" }, ...withMemory("committer")),
];

test.each([
  [
    "one automation moves it and another runs the agent",
    [
      {
        ...rule("pull", polling(["Todo"]), move("InProgress")),
        conditions: [{ type: "noPendingTickets", columns: ["InProgress"], sameAssignee: true }],
      },
      rule("work", polling(["InProgress"], { assigneeSlug: "programmer" }), {
        type: "runClaudeSkill",
        skillFile: "skills/programmer.md",
      }),
    ],
  ],
  [
    "one does both and another resumes",
    [
      {
        ...rule("start", polling(["Todo"]), move("InProgress"), ...withMemory("{assignee}")),
        conditions: [{ type: "ticketCountInColumn", columns: ["InProgress"], sameAssignee: true }],
      },
      rule("resume", polling(["InProgress"]), ...withMemory("{assignee}")),
    ],
  ],
])("a KittyClaw board carries tickets from Todo to Done with one run a stage, where %s", async (_, dispatching) => {
  const board = await boardWith();
  await put(board, { automations: [...dispatching, ...afterwards], minDescriptionLength: 5 });
  const tooShort = await board.todo({ description: "" });
  const tickets = [await board.todo({ description: "Enough" }), await board.todo({ description: "Enough" })];
  expect(await Promise.all([tooShort, ...tickets].map(board.statusOf))).toEqual(["Blocked", "InProgress", "Todo"]);

  const agents = await board.work(async ({ job }, agent) => {
    if (job.agent === "qa-tester") await agent.moveTicket({ id: job.ticketId, status: "Done" });
    return { summary: "Finished" };
  });
  expect(agents.sort()).toEqual(["committer", "committer", "programmer", "programmer", "qa-tester", "qa-tester"]);
  expect([await Promise.all(tickets.map(board.statusOf)), await board.problems()]).toEqual([["Done", "Done"], []]);
});
