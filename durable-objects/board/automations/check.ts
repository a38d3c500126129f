/** Judges a set before it is saved. Each part is read by itself, so that one mistake hides no other. */
import { Action } from "../../../protocol/actions.ts";
import { Automation, type Notice } from "../../../protocol/automations.ts";
import { Condition } from "../../../protocol/conditions.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Member } from "../../../protocol/members.ts";
import { type FieldError, refuseFields } from "../../../protocol/refusal.ts";
import { Trigger } from "../../../protocol/triggers.ts";
import { findErrors } from "../../../protocol/validate.ts";
import { plural, sameName } from "../../../protocol/words.ts";
import { faultInCron } from "../../runtime/cron.ts";
import type { BoardContext } from "../context.ts";
import { allColumns, noSuchColumn } from "../tickets/columns.ts";
import { allMembers } from "../tickets/members.ts";
import type { ColumnRow } from "../tickets/schema.ts";
import { faultInUrl } from "./actions/request.ts";
import { withNeeds } from "./needs.ts";
import { noticeOnMemory, noticesOn } from "./notices.ts";
import { isAboutTickets } from "./occasion.ts";
import { faultInPattern } from "./patterns.ts";
import { type Part, referencesIn, referencesOf, withNested } from "./references.ts";

const MAX_MISTAKES = 200;
/** The set is one row, which Cloudflare limits to 2 MB. */
const MAX_STORED_BYTES = 1_800_000;

interface Surroundings {
  now: number;
  columns: Pick<ColumnRow, "name">[];
  members: Pick<Member, "name" | "kind">[];
  ids: unknown[];
  /** The workspace's boards, when the caller has looked them up. */
  boards: string[] | undefined;
}

export function checkSet(ctx: BoardContext, written: unknown[], boards?: string[]) {
  const drafts = written.map((each): Record<string, unknown> => ({ ...Object(each) }));
  const [columns, members] = [allColumns(ctx), allMembers(ctx)];
  const board = { now: ctx.now, columns, members, ids: drafts.map(({ id }) => id), boards };

  const mistakes = drafts.flatMap((draft, index) => {
    const isRepeat = draft.id !== undefined && board.ids.indexOf(draft.id) < index;
    const found = [...(isRepeat ? [mistake("id", "Is used twice")] : []), ...mistakesIn(draft, board)];
    const whose = typeof draft.id === "string" ? ` (in "${draft.id.slice(0, limits.nameChars)}")` : "";
    return found.map(({ field, message }) => mistake(`automations[${index}].${field}`, message + whose));
  });
  if (mistakes.length > 0) throw refuseFields(mistakes.slice(0, MAX_MISTAKES));

  const automations = drafts.map((draft) => withNeeds(Automation.parse(draft)));
  const createdMembers = missingMembers(automations, members);
  const excess = whyTooMuch(automations, members.length + createdMembers.length);
  if (excess) throw refuseFields([mistake("automations", excess)]);

  const notices: Notice[] = automations.flatMap((automation) => [...noticesOn(automation)]);
  return { automations, createdMembers, notices: [...notices, ...noticeOnMemory(automations)] };
}

const mistake = (field: string, message: string): FieldError => ({ field, message });

export function* mistakesIn(draft: Record<string, unknown>, board: Surroundings): Generator<FieldError> {
  yield* findErrors(Automation, draft);

  const trigger = Trigger.safeParse(draft.trigger).data;
  for (const [place, part] of readableParts(draft, trigger)) {
    const found = [...wrongNames(part, board), ...faults(part, board, draft.id), ...misfits(part, trigger)];
    yield* found.map(({ field, message }) => mistake(`${place}.${field}`, message));
  }
}

function* readableParts(draft: Record<string, unknown>, trigger: Trigger | undefined): Generator<[string, Part]> {
  if (trigger) yield ["trigger", trigger];
  for (const [list, schema] of Object.entries({ conditions: Condition, actions: Action })) {
    for (const [index, written] of Array.isArray(draft[list]) ? draft[list].entries() : []) {
      const { data } = schema.safeParse(written);
      if (data) yield* withNested(`${list}[${index}]`, data);
    }
  }
}

function* wrongNames(part: Part, { columns, members }: Surroundings): Generator<FieldError> {
  for (const { to, name, field } of referencesIn(part)) {
    if (to === "column" && !columns.some((column) => sameName(column.name, name))) {
      yield mistake(field, noSuchColumn(columns, name));
    }
    if (to === "agent" && members.some((member) => member.name === name && member.kind === "person")) {
      yield mistake(field, `${name} is a person, and cannot be run. Name an agent`);
    }
  }
}

function faults(part: Part, board: Surroundings, ownId: unknown): FieldError[] {
  const at = (field: string, fault: string | false | null) => (fault ? [mistake(field, fault)] : []);
  switch (part.type) {
    case "interval":
      return at("cron", part.cron !== undefined && faultInCron({ ...part, cron: part.cron }, board.now));
    case "statusChange":
      return at("to", part.from !== undefined && sameName(part.from, part.to ?? "") && "Must differ from `from`");
    case "jobEnded": {
      const isKnown =
        part.automationId === undefined || (part.automationId !== ownId && board.ids.includes(part.automationId));
      return at("automationId", !isKnown && "Give the id of another automation in this set");
    }
    case "textMatches":
      return at("pattern", faultInPattern(part));
    case "httpRequest":
      return at("url", faultInUrl(part));
    case "createTicket":
      return at(
        "board",
        part.board !== undefined && board.boards?.includes(part.board) === false && `There is no board "${part.board}"`,
      );
    default:
      return [];
  }
}

const ticketActions = new Set(["moveTicketStatus", "assignTicket", "setLabels", "addComment", "addRelatedWork"]);
const triggersWithText = new Set(["ticketCommentAdded", "mention", "jobEnded", "gitCommit", "alert", "webhook"]);

/** What could only work under another trigger. */
function* misfits(part: Part, trigger: Trigger | undefined): Generator<FieldError> {
  if (!trigger) return;
  const noTicket = `Needs a ticket, and the trigger ${trigger.type} has none`;
  if (!isAboutTickets(trigger) && ticketActions.has(part.type)) yield mistake("type", noTicket);
  if (!isAboutTickets(trigger) && part.type === "askApproval" && part.document) yield mistake("document", noTicket);

  const [field, member = ""] = memberIn(part) ?? [""];
  if (member === "{mentioned}" && trigger.type !== "mention") yield mistake(field, "Needs the trigger mention");
  else if (!isAboutTickets(trigger) && member.startsWith("{")) yield mistake(field, noTicket);

  if (part.type !== "textMatches") return;
  if (part.field !== "event" && !isAboutTickets(trigger)) yield mistake("field", `${noTicket}. Use event`);
  if (part.field === "event" && !triggersWithText.has(trigger.type)) {
    yield mistake("field", `The trigger ${trigger.type} brings no text`);
  }
}

function memberIn(part: Part): [field: string, member: string | undefined] | undefined {
  if (part.type === "runAgent") return ["agent", part.agent];
  if (part.type === "assignTicket") return ["slug", part.slug];
  return part.type === "createTicket" ? ["assignedTo", part.assignedTo] : undefined;
}

export function missingMembers(automations: Automation[], members: Pick<Member, "name">[]): string[] {
  const named = automations
    .flatMap((automation) => [...referencesOf(automation)])
    .filter(({ to }) => to === "agent" || to === "member");
  return [...new Set(named.map(({ name }) => name)).difference(new Set(members.map(({ name }) => name)))];
}

function whyTooMuch(automations: Automation[], members: number): string | null {
  if (members > limits.membersPerBoard) {
    return `They would bring the board to ${plural(members, "member")}, and it may have ${limits.membersPerBoard}`;
  }
  const isTooLarge = Buffer.byteLength(JSON.stringify(automations)) > MAX_STORED_BYTES;
  return isTooLarge ? `With their defaults filled in, they take more than ${MAX_STORED_BYTES} bytes` : null;
}
