import { expect, test } from "vitest";
import { boardWith, inColumn, rule, run, say } from "../../../support/automations.ts";
import { passSeconds } from "../../../support/workerd.ts";

const when = (...conditions) => ({ ...rule("try", { type: "statusChange" }), conditions });

test("a condition can require a fact about the ticket", async () => {
  const isBug = {
    type: "anyOf",
    conditions: [
      { type: "labels", labels: ["Bug"] },
      { type: "textMatches", pattern: "^fix\\b", field: "title" },
    ],
  };
  const board = await boardWith([{ ...rule("bugs", inColumn("Backlog"), say("A bug")), conditions: [isBug] }]);
  const isTaken = async (fields) => (await board.said(await board.createTicket(fields))).length > 0;
  expect([await isTaken({ title: "Crash", labels: ["bug"] }), await isTaken({ title: "FIX the crash" })]).toEqual([
    true,
    true,
  ]);
  expect(await isTaken({ title: "Add a prefix", description: "fix" })).toBe(false);
  await board.updateTicket({ id: 3, labels: ["bug"] });
  expect(await board.said({ id: 3 })).toEqual(["A bug"]);
});

test("each condition holds where it should, fails where it should, and can be negated", async () => {
  const board = await boardWith();
  const parent = await board.createTicket({ title: "Parent", status: "InProgress", assignee: "owner" });
  const fields = {
    description: "Ten chars.",
    labels: ["ui"],
    priority: "high",
    assignee: "owner",
    parentId: parent.id,
  };
  const { id } = await board.createTicket({ title: "Child", status: "Todo", ...fields });
  await board.createTicket({ title: "Grandchild", status: "Review", parentId: id });
  passSeconds(2 * 3600);

  const cases = [
    ["ticketInColumn", { columns: ["todo"] }, { columns: ["Review"] }],
    ["assignedTo", { slugs: ["owner"] }, { slugs: [] }],
    ["labels", { labels: ["api", "UI"] }, { labels: ["api"] }],
    ["priority", { priorities: ["Required"] }, { priorities: ["NiceToHave", "critical"] }],
    ["minDescriptionLength", { length: 10 }, { length: 11 }],
    ["fieldLength", { field: "title", mode: "max", length: 5 }, { field: "title", mode: "max", length: 4 }],
    ["hasParent", { value: true }, {}],
    ["allSubTicketsInStatus", { statuses: ["Review", "Done"] }, {}],
    ["ticketCountInColumn", { sameAssignee: true, value: 2 }, { sameAssignee: true, operator: "<=", value: 1 }],
    ["ticketCountInColumn", { columns: ["Review"], operator: ">" }, { assigneeSlug: "reviewer", operator: "!=" }],
    ["noPendingTickets", { columns: ["Blocked"] }, { columns: ["Review"] }],
    ["ticketAge", { hours: 2 }, { hours: 2, mode: "newerThan", field: "updatedAt" }],
    ["textMatches", { pattern: "ten CHARS" }, { pattern: "ten CHARS", caseSensitive: true }],
  ];
  for (const [type, holding, failing] of cases) {
    const conditions = [holding, failing, { ...holding, negate: true }, { ...failing, negate: true }].map((each) => ({
      type,
      ...each,
    }));
    const [forecast] = (await board.dryRunAutomations({ id, automations: [when(...conditions)] })).items;
    expect([type, ...forecast.conditions.map(({ holds }) => holds)]).toEqual([type, true, false, false, true]);
  }
});

test("a dry run says which automations would fire and what stops the others, and changes nothing", async () => {
  const urgentOnly = [{ type: "hasParent" }, { type: "priority", priorities: ["critical"] }];
  const board = await boardWith([{ ...rule("rush", inColumn("Todo"), run("reviewer")), conditions: urgentOnly }]);
  const { id } = await board.todo();
  const events = await board.listEvents();
  const forecasts = Object.fromEntries(
    (await board.dryRunAutomations({ id })).items.map((each) => [each.automationId, each]),
  );

  expect(forecasts).toMatchObject({
    dispatch: { fires: true, stoppedBy: null },
    groom: { fires: false, stoppedBy: "trigger", trigger: { why: "It is in Todo, assigned to programmer" } },
    qa: { fires: false, stoppedBy: "enabled" },
    rush: {
      fires: false,
      stoppedBy: "conditions[1]",
      conditions: [{ holds: true }, { why: "Its priority is normal" }],
    },
  });
  expect(await board.listEvents()).toEqual(events);
});

test("a pattern that would take a backtracking engine years does not stall the board", async () => {
  const board = await boardWith([when({ type: "textMatches", pattern: "^(a+)+$", field: "description" })]);
  await board.createTicket({ title: "No", description: `${"a".repeat(99_999)}!` });
  await board.createTicket({ title: "Yes", description: "a".repeat(100_000) });
  expect(await board.firingsOf("try")).toMatchObject([{ ticketId: 2 }]);
});
