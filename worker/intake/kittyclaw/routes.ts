/** The nine routes that KittyClaw's skills call. They only translate: what a run may do is for `perform` and the board to say. */
import { type Context, Hono } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { Refusal, refuse } from "../../../protocol/refusal.ts";
import type { App } from "../../app.ts";
import { limitBody, readJson, withoutBlanks } from "../../input.ts";
import { authenticateRun, openProject } from "./project.ts";
import { alternativeTo, reference } from "./reference.ts";
import { Edit, Filter, Move, NewComment, NewTicket, readAs, theirFields, toFields } from "./requests.ts";
import {
  showActivities,
  showComment,
  showLabel,
  showMember,
  showSubTicket,
  showSummary,
  showTicket,
} from "./shapes.ts";

const PROJECT = "/api/projects/:slug";
const TICKET = `${PROJECT}/tickets/:id{[0-9]+}`;

export const kittyclaw = new Hono<App>();

kittyclaw.use(limitBody());

kittyclaw.get("/api/docs", async (c) => {
  const { board = "" } = await authenticateRun(c);
  return c.body(reference(board), 200, { "Content-Type": "text/markdown; charset=utf-8" });
});

kittyclaw.get(`${PROJECT}/labels`, async (c) => {
  const { labels } = await openProject(c);
  return c.json((await labels()).map(showLabel));
});

kittyclaw.get(`${PROJECT}/members`, async (c) => {
  const { ask } = await openProject(c);
  return c.json((await ask("getBoard")).members.map(showMember));
});

kittyclaw.get(`${PROJECT}/tickets`, async (c) => {
  const { askForAll, labels } = await openProject(c);
  const { assignedTo, search, ...same } = readAs(Filter, withoutBlanks(c.req.query()));
  const filter = { ...same, assignee: assignedTo, q: search, details: true };
  const remedy = `Narrow it by ${Object.keys(Filter.shape).join(", ")}, or use the tool list_tickets, which has pages.`;
  const [tickets, known] = await Promise.all([askForAll("listTickets", filter, remedy), labels()]);
  return c.json(tickets.map((ticket) => showSummary(ticket, known)));
});

kittyclaw.get(TICKET, async (c) => {
  const { ask, askForAll, labels, isOwn } = await openProject(c);
  const ticket = await ask("getTicket", c.req.param());
  const { id } = ticket;
  const remedy = "Use the tools get_ticket, list_comments and list_tickets instead.";
  const [known, comments, events, subTickets] = await Promise.all([
    labels(),
    askForAll("listComments", { id }, remedy),
    // A guest may not read another board's timelines.
    isOwn ? askForAll("getTimeline", { id }, remedy) : [],
    ticket.subTickets.total > 0 ? askForAll("listTickets", { parentId: id }, remedy) : [],
  ]);
  return c.json({
    ...showTicket(ticket, known),
    comments: comments.map(showComment),
    activities: events.flatMap(showActivities),
    subTickets: subTickets.map(showSubTicket),
  });
});

kittyclaw.post(`${PROJECT}/tickets`, async (c) => {
  const { ask, labels } = await openProject(c);
  const [sent, known] = [readAs(NewTicket, await readJson(c)), await labels()];
  return c.json(showTicket(await ask("createTicket", toFields(sent, known)), known), 201);
});

kittyclaw.patch(TICKET, async (c) => {
  const { ask, labels } = await openProject(c);
  const [sent, known] = [readAs(Edit, await readJson(c)), await labels()];
  return c.json(showTicket(await ask("updateTicket", { ...toFields(sent, known), ...c.req.param() }), known));
});

kittyclaw.patch(`${TICKET}/status`, async (c) => {
  const { ask, labels } = await openProject(c);
  const [sent, known] = [readAs(Move, await readJson(c)), await labels()];
  const ticket = await ask("updateTicket", { ...sent, ...c.req.param() });
  const notice = "The ticket is closed once your run has ended and its change is merged. Do not ask again.";
  return c.json({ ...showTicket(ticket, known), ...(ticket.closing && { notice }) });
});

kittyclaw.post(`${TICKET}/comments`, async (c) => {
  const { ask } = await openProject(c);
  const { content } = readAs(NewComment, await readJson(c));
  return c.json(showComment(await ask("createComment", { body: content, ...c.req.param() })), 201);
});

kittyclaw.all("*", (c) => {
  const served = "Signalbox serves only the nine routes that GET /api/docs lists, and this is not one.";
  throw refuse("not-found", `${served} ${alternativeTo(c.req.path)}`);
});

kittyclaw.onError((error, c) => {
  if (error instanceof Refusal) return answerRefusal(c, error);
  throw error;
});

function answerRefusal(c: Context, refusal: Refusal): Response {
  const { status, detail, errors } = refusal.problem;
  if (errors) {
    const lines = errors.map(({ field, message }) => `${theirFields[field] ?? field}: ${message}`);
    return c.json({ error: lines.join("\n") }, 400);
  }
  const advice = refusal.is("lease-lost") ? " The board takes nothing more from this run, so stop." : "";
  return c.json({ error: detail + advice }, status as ContentfulStatusCode);
}
