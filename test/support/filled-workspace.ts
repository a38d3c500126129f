/** A workspace with something in every store, and what it looks like from outside. */
import { readEveryPage } from "../../protocol/paging.ts";
import type { ControlPlane } from "./control-plane.ts";

export async function fillWorkspace({ api }: ControlPlane, photo: Uint8Array) {
  const slug = "shop";
  for (const name of ["Shop", "Garden"]) {
    const board = await api.createBoard({ name });
    await api.updatePolicy({ slug: board.slug, leaseSeconds: 600, backoffSeconds: 0 });
    await api.createTicket({
      slug: board.slug,
      title: "Fix the basket",
      labels: ["bug"],
      status: "Todo",
      assignee: "programmer",
    });
    await api.createComment({
      slug: board.slug,
      id: 1,
      body: 'Déjà vu: "quotes", a \\, a \u2028 and 🧺\r\nin two lines',
      note: true,
    });
    await api.putDocument({ slug: board.slug, id: 1, name: "notes", body: "# Notes" });
    await api.createLesson({ slug: board.slug, rule: "Count money in cents", why: "Floats drift" });
    const { id, fence } = await api.claim({ slug: board.slug, runner: "laptop" });
    await api.renewRun({
      slug: board.slug,
      id,
      fence,
      log: [{ seq: 0, at: new Date().toISOString(), kind: "text", text: "Looking" }],
    });
    await api.completeRun({ slug: board.slug, id, fence, outcome: "succeeded", summary: "Mended", costUsd: 0.25 });
  }

  await api.createTicket({
    slug,
    title: "Add gift cards",
    status: "Todo",
    assignee: "programmer",
    priority: "critical",
  });
  const liveRun = await api.claim({ slug, runner: "laptop" });
  const attachment = await api.createAttachment({ slug, id: 1, name: "photo.bin", content: photo });
  const deleted = await api.createTicket({ slug, title: "A mistake" });
  await api.deleteTicket({ slug, id: deleted.id });

  const heartbeat = await api.createMonitor({
    slug,
    kind: "heartbeat",
    name: "Nightly",
    periodSeconds: 86_400,
    graceSeconds: 60,
  });
  await api.createQueue({ name: "news", paused: true, destination: { type: "command", board: slug, command: "post" } });
  const item = await api.submitPublication({ slug, queue: "news", content: "We are open" });
  await api.decidePublication({ id: item.id, digest: item.digest, decision: "approved" });
  await api.raiseAlert({ title: "The disk is nearly full", severity: "info", board: slug });
  await api.createPerson({ name: "editor", role: "editor", boards: [slug], email: "editor@example.com" });
  await api.createSignInLink({ person: "editor" });
  const { token } = await api.createToken({ name: "Laptop", role: "runner", board: slug });
  return {
    ...{ liveRun, attachmentId: attachment.id, deletedTicketId: deleted.id },
    ...{ runnerToken: token, pingPath: new URL(heartbeat.pingUrl).pathname },
  };
}

/** Leaves out what a restore changes: the halt, and the run that was live. */
export async function viewsOf({ api }: ControlPlane) {
  const boards = await readEveryPage(api.listBoards);
  const views = boards.map(async ({ slug }) => {
    const { columns, labels, members } = await api.getBoard({ slug });
    const tickets = await readEveryPage((paging) => api.listTickets({ slug, ...paging }));
    const runs = (await api.listRuns({ slug })).items.filter(({ state }) => state === "succeeded");
    return {
      ...{ columns, labels, members, tickets, runs },
      comments: await Promise.all(tickets.map(({ id }) => api.listComments({ slug, id }))),
      logs: await Promise.all(runs.map(({ id }) => api.getRunLog({ slug, id }))),
      found: await api.listTickets({ slug, q: "deja" }),
      lessons: await api.listLessons({ slug }),
      automations: await api.getAutomations({ slug }),
      monitors: (await api.listMonitors({ slug })).items.map(({ id, name }) => ({ id, name })),
    };
  });
  return {
    boards,
    onBoards: await Promise.all(views),
    people: await api.listPeople({}),
    alerts: (await api.listAlerts({})).items.filter(({ source }) => source === "api").map(({ title }) => title),
  };
}
