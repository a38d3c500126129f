/** Goes by the OpenAPI document that the Worker serves, so a new route is covered as soon as it exists. */
import { beforeAll, describe, expect, test } from "vitest";
import { admin, fetchWorker, inSeconds, newBoard, newPerson, send } from "../support/workerd.ts";

const ROLES = ["viewer", "ingest", "runner", "agent", "editor", "admin"];

const routes = [];
beforeAll(async () => {
  const { paths } = await (await fetchWorker("/api/v1/openapi.json")).json();
  for (const [path, methods] of Object.entries(paths)) {
    for (const [method, { operationId, description, security }] of Object.entries(methods)) {
      routes.push({
        name: operationId,
        method: method.toUpperCase(),
        path,
        isOpen: security?.length === 0,
        isOnBoard: path.includes("{slug}"),
        roles: /^Roles: (.*?)\./.exec(description)[1].split(", "),
      });
    }
  }
  expect(routes.length).toBeGreaterThan(100);
});

const namesWhere = (keep) =>
  routes
    .filter(keep)
    .map(({ name }) => name)
    .sort();
const writes = ({ method }) => method !== "GET";
const tokenFor = async (role, board?) => (await admin.createToken({ name: role, role, board })).token;
const addressOf = ({ path }, slug, id = 999) => path.replace("{slug}", slug).replace(/\{\w+\}/g, id);

/** What stopped a request at the door, or "admitted" if it got as far as its input being read. */
async function knock(route, slug, token) {
  const response = await send(route.method, addressOf(route, slug), { token });
  const body = await response.text();
  if (response.status === 401) return "no credential";
  if (response.status === 403 && /The role \w+ may not/.test(body)) return "wrong role";
  if (response.status === 403 && /only for the board|access to (the|every) board/.test(body)) return "wrong board";
  return response.status < 500 ? "admitted" : `failed: ${body}`;
}

/** Has the routes that end a credential or a board wait until nothing else needs them. */
const gentlestFirst = () => {
  const harm = ({ name }) => ["signOut", "deleteBoard"].indexOf(name);
  return routes.toSorted((one, other) => harm(one) - harm(other));
};

describe("every route", { timeout: 300_000 }, () => {
  test("admits the roles that it documents, and refuses the others and a request with no credential", async () => {
    const board = await newBoard({ leaseSeconds: 600 });
    await board.todo();
    const tokens = { agent: (await board.take()).token, runner: await tokenFor("runner", board.slug) };
    for (const role of ROLES) tokens[role] ??= await tokenFor(role);

    const [seen, expected] = [{}, {}];
    for (const route of gentlestFirst()) {
      seen[route.name] = { nobody: await knock(route, board.slug, null) };
      expected[route.name] = { nobody: route.isOpen ? "admitted" : "no credential" };
      for (const role of ROLES) {
        seen[route.name][role] = await knock(route, board.slug, tokens[role]);
        expected[route.name][role] = route.isOpen || route.roles.includes(role) ? "admitted" : "wrong role";
      }
    }
    expect(seen).toEqual(expected);
  });

  test("on a board refuses a person, a token and an agent that belong to another", async () => {
    const [own, other] = [await newBoard({ leaseSeconds: 600 }), await newBoard()];
    await own.todo();
    const outsiders = {
      editor: (await newPerson({ role: "editor", boards: [own.slug] })).token,
      admin: await tokenFor("admin", own.slug),
      runner: await tokenFor("runner", own.slug),
      agent: (await own.take()).token,
    };

    const admitted = [];
    for (const route of routes.filter(({ isOnBoard }) => isOnBoard)) {
      for (const [role, token] of Object.entries(outsiders).filter(([role]) => route.roles.includes(role))) {
        const outcome = await knock(route, other.slug, token);
        if (outcome !== "wrong board") admitted.push([route.name, role, outcome]);
      }
    }
    expect(admitted).toEqual([]);
  });

  test("that changes the workspace refuses whoever sees only some boards", async () => {
    const { slug } = await newBoard();
    const outsiders = [await tokenFor("admin", slug), (await newPerson({ role: "editor", boards: [slug] })).token];

    const admitted = new Set();
    for (const route of gentlestFirst().filter((each) => writes(each) && !each.isOnBoard && !each.isOpen)) {
      for (const token of outsiders) if ((await knock(route, slug, token)) === "admitted") admitted.add(route.name);
    }
    const ofTheirOwnBoards = ["raiseAlert", "acknowledgeAlert", "snoozeAlert", "resolveAlert"];
    ofTheirOwnBoards.push("acceptMessage", "dismissMessage", "retryMessage");
    ofTheirOwnBoards.push("editPublication", "decidePublication", "withdrawPublication", "settlePublication");
    expect([...admitted].sort()).toEqual([...PERSONAL, ...ofTheirOwnBoards, "createSilence", "deleteSilence"].sort());
  });

  test("that crosses boards shows nothing of a board to whoever may not see it", async () => {
    const own = await newBoard();
    const hidden = await fillHiddenBoard();
    await own.createTicket({ title: "Shared word", status: "Review" });
    const outsider = await newPerson({ name: "outsider", role: "editor", boards: [own.slug] });

    async function routesThatShowIt(token) {
      const showing = new Set();
      for (const route of routes.filter((each) => !writes(each) && !each.isOnBoard)) {
        for (const query of ["?q=shared", `?q=shared&board=${hidden.slug}`]) {
          const response = await send("GET", addressOf(route, "", hidden.alertId) + query, { token });
          if (/zanzibar/i.test(await response.text()) && response.ok) showing.add(route.name);
        }
      }
      return [...showing];
    }
    expect(await routesThatShowIt(await tokenFor("editor"))).toEqual(
      expect.arrayContaining([
        "listBoards",
        "getStatus",
        "listAlerts",
        "getAlert",
        "listSilences",
        "listPeople",
        "getInsight",
        "getInbox",
        "getBriefing",
        "searchTickets",
      ]),
    );
    for (const token of [outsider.token, await tokenFor("admin", own.slug), await tokenFor("runner", own.slug)]) {
      expect(await routesThatShowIt(token)).toEqual([]);
    }
  });
});

/** A board that has the word Zanzibar on everything that can show outside it. */
async function fillHiddenBoard() {
  const board = await newBoard({}, { name: "Zanzibar", slug: "zanzibar" });
  const { slug } = board;
  for (const status of ["Review", "Blocked"]) {
    const { id } = await board.createTicket({ title: "Shared word Zanzibar", status });
    await board.createComment({ id, body: "@outsider, Zanzibar has a shared word" });
  }
  await board.todo({ title: "Zanzibar's run" });
  await board.finish(await board.take("zanzibar"), "permanent", { summary: "Zanzibar failed", costUsd: 1 });
  await board.createMonitor({ kind: "heartbeat", name: "Zanzibar", periodSeconds: 60, graceSeconds: 60 });
  await board.haltBoard({ reason: "Zanzibar rests" });
  await board.fireAlarm();

  await admin.createPerson({ name: "zanzibari", role: "viewer", boards: [slug] });
  await admin.createInvitation({ name: "zanzibar-guest", role: "viewer", boards: [slug] });
  await admin.createToken({ name: "Zanzibar", role: "runner", board: slug });
  await admin.updateAlertSettings({ routes: [{ board: slug, action: "record" }] });
  await admin.createSilence({ board: slug, text: "never", reason: "Zanzibar", endsAt: inSeconds(600) });
  return {
    slug,
    alertId: (await admin.raiseAlert({ title: "Zanzibar is down", severity: "critical", board: slug })).id,
  };
}

/** Changes that concern only the person who makes them. */
const PERSONAL = [
  "markBriefingItems",
  "unmarkBriefingItems",
  "stopDailyBriefing",
  "createSignInLink",
  "decideLogin",
  "signOut",
  "signOutDevice",
  "signOutOtherDevices",
];
const ON_TILES = ["putTile", "deleteTile"];

/** The walk holds the Worker to its document. These hold the document to the rules, so that no role slips in. */
describe("the documented roles", () => {
  const changesFor = (role) => namesWhere((route) => writes(route) && route.roles.includes(role));

  test("leave only signing in open", () => {
    expect(namesWhere(({ isOpen }) => isOpen)).toEqual(["collectLogin", "getSignInMethods", "signIn", "startLogin"]);
  });

  test("let a viewer change nothing but what is their own", () => {
    const mereQuestions = ["dryRunAutomations", "matchLessons"];
    expect(changesFor("viewer")).toEqual([...PERSONAL, "markRead", "markAllRead", ...mereQuestions].sort());
  });

  test("let an ingest token read nothing, and only report", () => {
    expect(namesWhere(({ roles }) => roles.includes("ingest"))).toEqual(
      ["createTicket", "deliverEmail", "getMe", "preparePingKey", "raiseAlert", ...ON_TILES].sort(),
    );
  });

  test("let a runner do only a runner's work", () => {
    const onRuns = ["claim", "renewRun", "completeRun", "checkIn", "reportBase"];
    expect(changesFor("runner")).toEqual(
      [...onRuns, "checkAutomations", "preparePingKey", "raiseAlert", ...ON_TILES].sort(),
    );
  });

  test("let an agent work on tickets, and never approve, merge or set a limit", () => {
    const onTickets = ["createTicket", "updateTicket", "moveTicket", "scheduleTicket", "createComment"];
    expect(changesFor("agent")).toEqual(
      [
        ...onTickets,
        "createAttachment",
        "putDocument",
        "putNotebook",
        "matchLessons",
        "proposeLesson",
        "submitPublication",
        ...ON_TILES,
      ].sort(),
    );
  });

  test("keep access, policy, automations and secrets to admins", () => {
    const secret = /^\/(tokens|invitations|audit)|webhook/;
    const ruling =
      /^\/(people|channels|queues|message-classifier|alert-settings|boards(\/\{slug\}(\/(policy|message-rules|members(\/\{name\})?|automations|github(\/issues)?))?)?$)/;
    const guarded = routes.filter((route) => secret.test(route.path) || (writes(route) && ruling.test(route.path)));
    expect(guarded.map(({ name }) => name)).toEqual(expect.arrayContaining(["updatePolicy", "getGitHubWebhook"]));
    expect(guarded.filter(({ roles }) => roles.join() !== "admin")).toEqual([]);
  });

  test("give an editor all that a viewer has, and an admin all that an editor has", () => {
    const lacks = (lower, higher) => namesWhere(({ roles }) => roles.includes(lower) && !roles.includes(higher));
    expect([...lacks("viewer", "editor"), ...lacks("editor", "admin")]).toEqual([]);
  });
});

test("the ways in that the document does not list need a credential too", async () => {
  const { slug } = await newBoard();
  for (const path of ["/mcp", "/api/v2/alerts", "/api/v1/alertmanager"]) {
    expect([path, (await fetchWorker(path, { method: "POST", body: "{}" })).status]).toEqual([path, 401]);
  }
  expect((await fetchWorker(`/api/v1/boards/${slug}/socket`, { headers: { Upgrade: "websocket" } })).status).toBe(401);
});
