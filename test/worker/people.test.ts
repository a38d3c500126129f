import { env } from "cloudflare:workers";
import { describe, expect, test } from "vitest";
import { openDatabase } from "../../directory/context.ts";
import { deleteExpired } from "../../directory/expiry.ts";
import { limits } from "../../protocol/limits.ts";
import { CLOSE_REVOKED } from "../../protocol/socket.ts";
import {
  admin,
  clientFor,
  eventually,
  fetchWorker,
  followLink,
  inSeconds,
  listen,
  newBoard,
  newPerson,
  passSeconds,
  refusalOf,
} from "../support/workerd.ts";

const DAY_SECONDS = 86_400;
const statusOf = async (call) => (await refusalOf(call)).status;
const fieldOf = async (call) => (await refusalOf(call)).errors[0].field;
const newDevice = async (person, device) => followLink(await admin.createSignInLink({ person }), device);

describe("board access", () => {
  test("losing a board or a role closes a person's sockets, and a new display name does not", async () => {
    const [kept, lost] = [await newBoard(), await newBoard()];
    const { name, token, api } = await newPerson({ role: "editor", boards: [kept.slug, lost.slug] });
    const [theirs, anothers] = [await listen(lost.slug, { token }), await listen(lost.slug)];
    await admin.updatePerson({ name, displayName: "Renamed" });
    await lost.createTicket({ title: "Still heard" });
    await eventually(() => expect(JSON.stringify(theirs.messages)).toContain("ticket.created"));

    await admin.updatePerson({ name, boards: [kept.slug] });
    await eventually(() => expect(theirs.closeCode).toBe(CLOSE_REVOKED));
    expect(anothers.closeCode).toBeUndefined();
    expect(await statusOf(api.getBoard({ slug: lost.slug }))).toBe(403);
    const upgrade = { Upgrade: "websocket", Authorization: `Bearer ${token}` };
    expect((await fetchWorker(`/api/v1/boards/${lost.slug}/socket`, { headers: upgrade })).status).toBe(403);

    const reopened = await listen(kept.slug, { token });
    await admin.updatePerson({ name, role: "viewer" });
    await eventually(() => expect(reopened.closeCode).toBe(CLOSE_REVOKED));
  });

  test("an admin sees every board, and the owner can be neither demoted nor removed", async () => {
    const { slug } = await newBoard();
    const { name, api } = await newPerson({ role: "viewer", boards: [slug] });
    expect(await admin.updatePerson({ name, role: "admin" })).toMatchObject({ boards: null });

    expect(await fieldOf(api.updatePerson({ name, boards: [slug] }))).toBe("boards");
    expect(await fieldOf(api.updatePerson({ name: "owner", role: "editor" }))).toBe("role");
    expect(await statusOf(api.deletePerson({ name: "owner" }))).toBe(409);
    expect(await fieldOf(admin.createPerson({ name: "lost", role: "viewer", boards: ["no-such"] }))).toBe("boards");
  });

  test("alerts and silences are theirs to handle on their boards only", async () => {
    const [own, other] = [await newBoard(), await newBoard()];
    const { api } = await newPerson({ role: "editor", boards: [own.slug] });
    const alert = { title: "Down", severity: "info" };
    const silence = { reason: "Works", endsAt: inSeconds(60) };

    await api.resolveAlert(await api.raiseAlert({ ...alert, board: own.slug }));
    await api.deleteSilence(await api.createSilence({ ...silence, board: own.slug }));
    for (const board of [other.slug, undefined]) {
      expect(await statusOf(api.raiseAlert({ ...alert, board }))).toBe(403);
      expect(await statusOf(api.createSilence({ ...silence, board }))).toBe(403);
      expect(await statusOf(api.acknowledgeAlert(await admin.raiseAlert({ ...alert, board })))).toBe(404);
      const { id } = await admin.createSilence({ ...silence, board });
      expect(await statusOf(api.deleteSilence({ id }))).toBe(404);
      await admin.deleteSilence({ id });
    }
  });

  test("a board's own admin token cannot open another board to its agents", async () => {
    const [own, other] = [await newBoard(), await newBoard()];
    const tied = own.as((await admin.createToken({ name: "tied", role: "admin", board: own.slug })).token);
    expect(await statusOf(tied.updateMember({ name: "programmer", profile: { boards: [other.slug] } }))).toBe(403);
    const actions = [{ type: "createTicket", title: "Over there", board: other.slug }];
    const automations = [{ id: "across", trigger: { type: "webhook" }, actions }];
    expect((await refusalOf(tied.putAutomations({ automations }))).detail).toContain("There is no board");
  });

  test("a deleted board's slug, used again, grants nothing and shows nothing of the old board", async () => {
    const [home, { slug }] = [await newBoard(), await newBoard()];
    const { api } = await newPerson({ role: "editor", boards: [slug] });
    const invitation = await admin.createInvitation({ name: "late", role: "editor", boards: [slug, home.slug] });
    await home.updateMember({ name: "programmer", profile: { boards: [slug] } });
    await admin.raiseAlert({ title: "The old board's trouble", severity: "info", board: slug });
    await admin.createSilence({ board: slug, reason: "Old", endsAt: inSeconds(60) });
    await admin.updateAlertSettings({ routes: [{ board: slug, action: "record" }], triageBoard: slug });

    await admin.deleteBoard({ slug });
    await admin.createBoard({ name: "Another project", slug });
    await home.todo();
    for (const former of [api, (await followLink(invitation)).api, clientFor((await home.take()).token)]) {
      expect(await statusOf(former.listTickets({ slug }))).toBe(403);
    }
    expect((await api.listBoards({})).items).toEqual([]);
    expect(await admin.getAlertSettings({})).toMatchObject({ routes: [], triageBoard: null });

    const newcomer = await newPerson({ role: "viewer", boards: [slug] });
    expect([(await newcomer.api.listAlerts({})).items, (await newcomer.api.listSilences({})).items]).toEqual([[], []]);
  });

  test("an email address belongs to one person, in any letter case, and only admins and they see it", async () => {
    const { name, api } = await newPerson({ role: "editor", email: " Dev@Example.com " });
    await admin.createPerson({ name: "colleague", role: "viewer", email: "colleague@example.com" });
    expect(await fieldOf(admin.updatePerson({ name: "colleague", email: "DEV@example.com" }))).toBe("email");
    expect(await fieldOf(admin.createInvitation({ name: "twin", role: "viewer", email: "dev@example.com" }))).toBe(
      "email",
    );

    const shown = (await api.listPeople({ limit: 200 })).items.filter(({ email }) => email);
    expect(shown).toMatchObject([{ name, email: "dev@example.com" }]);
  });
});

describe("what an admin handed out", () => {
  test.for([
    ["removed", (name) => admin.deletePerson({ name })],
    ["made an editor", (name) => admin.updatePerson({ name, role: "editor" })],
  ])("ends when they are %s, apart from the tokens that keep work going", async ([, dismiss]) => {
    const { slug } = await newBoard();
    const { name, api } = await newPerson({ role: "admin" });
    const script = await api.createToken({ name: "script", role: "admin" });
    const make = (role) => clientFor(script.token).createToken({ name: role, role, board: slug });
    const [viewer, runner, ingest] = [await make("viewer"), await make("runner"), await make("ingest")];
    const invitation = await clientFor(script.token).createInvitation({ name: `${name}-friend`, role: "admin" });
    const anothers = await admin.createToken({ name: "script", role: "admin" });
    const socket = await listen(slug, viewer);
    await admin.updatePerson({ name, role: "admin", displayName: "Still an admin" });
    await clientFor(viewer.token).getMe({});

    const outcome = await dismiss(name);
    for (const { token } of [script, viewer]) expect(await statusOf(clientFor(token).getMe({}))).toBe(401);
    for (const { token } of [runner, ingest, anothers]) await clientFor(token).getMe({});
    expect(await statusOf(followLink(invitation))).toBe(401);
    await eventually(() => expect(socket.closeCode).toBe(CLOSE_REVOKED));

    expect(outcome).toMatchObject({
      revokedTokens: [{ id: script.id }, { id: viewer.id }],
      orphanedTokens: [{ id: ingest.id }, { id: runner.id }],
      revokedInvitations: [invitation.name],
    });
    const listed = (await admin.listTokens({})).items.find(({ id }) => id === runner.id);
    expect(listed).toMatchObject({ createdBy: name, orphanedAt: inSeconds(0) });
  });
});

describe("invitations", () => {
  const listed = async (name) => (await admin.listInvitations({})).items.find((each) => each.name === name);

  test("one lasts days, adds its person only when accepted, and works for one of two browsers that race", async () => {
    const { slug } = await newBoard();
    const invitation = await admin.createInvitation({ name: "designer", role: "viewer", boards: [slug] });
    expect(await listed("designer")).toMatchObject({ state: "pending", invitedBy: "owner" });
    expect(await fieldOf(admin.createSignInLink({ person: "designer" }))).toBe("person");
    expect(await statusOf(admin.createPerson({ name: "designer", role: "admin" }))).toBe(409);

    passSeconds(6 * DAY_SECONDS);
    const tries = await Promise.allSettled([followLink(invitation), followLink(invitation)]);
    expect(tries.map(({ reason }) => reason?.problem.status).sort()).toEqual([401, undefined]);
    const { api } = tries.find(({ value }) => value).value;
    expect(await api.getMe({})).toMatchObject({ name: "designer", role: "viewer", boards: [slug] });
    expect(await listed("designer")).toBeUndefined();
  });

  test("an expired one says so and can be resent; only its newest link works, until it is revoked", async () => {
    const first = await admin.createInvitation({ name: "slow", role: "editor" });
    passSeconds(limits.invitationDays * DAY_SECONDS);
    expect((await refusalOf(followLink(first))).detail).toContain("expired. Ask owner");
    await deleteExpired(openDatabase(env.DB), Date.now());
    expect(await listed("slow")).toMatchObject({ state: "expired" });

    const [second, third] = [
      await admin.renewInvitation({ name: "slow" }),
      await admin.renewInvitation({ name: "slow" }),
    ];
    expect(third.state).toBe("pending");
    expect(await statusOf(followLink(second))).toBe(401);
    const stored = await Promise.all(
      ["invitations", "audit_log"].map((t) => env.DB.prepare(`select * from ${t}`).raw()),
    );
    expect(JSON.stringify(stored)).not.toContain(third.url.slice(-64));

    await admin.revokeInvitation({ name: "slow" });
    expect(await statusOf(followLink(third))).toBe(401);
  });
});

describe("devices", () => {
  test("a person sees and signs out their own, and an admin anyone's", async () => {
    const board = await newBoard();
    const [me, other] = [await newPerson({ role: "viewer" }), await newPerson({ role: "editor" })];
    const [phone, tablet] = [await newDevice(me.name, "Safari on iPhone"), await newDevice(me.name, "Safari on iPad")];
    const devices = (await phone.api.listDevices({})).items;
    expect(devices).toHaveLength(3);
    expect(devices.filter(({ isCurrent }) => isCurrent)).toMatchObject([{ name: "Safari on iPhone" }]);

    expect(await statusOf(other.api.listDevices({ person: me.name }))).toBe(403);
    expect(await statusOf(other.api.signOutOtherDevices({ person: me.name }))).toBe(403);
    expect(await statusOf(other.api.signOutDevice(tablet))).toBe(404);
    await admin.signOutDevice(tablet);
    expect(await statusOf(tablet.api.getMe({}))).toBe(401);

    const [lost, kept] = [await listen(board.slug, phone), await listen(board.slug, me)];
    const wayBack = await phone.api.createSignInLink({});
    const login = await admin.startLogin({ device: "A terminal" });
    await phone.api.decideLogin({ ...login, decision: "approved" });
    await me.api.signOutOtherDevices({});
    expect(await admin.collectLogin(login)).toMatchObject({ state: "denied", token: null });
    await eventually(() => expect(lost.closeCode).toBe(CLOSE_REVOKED));
    expect(kept.closeCode).toBeUndefined();
    expect(await statusOf(followLink(wayBack))).toBe(401);
    expect((await me.api.listDevices({})).items).toMatchObject([{ isCurrent: true }]);
  });

  test("last use is written once an hour, and one device too many signs out the idlest", async () => {
    const idle = await newPerson({ role: "viewer" });
    const lastUse = async () => (await idle.api.listDevices({})).items[0].lastUsedAt;
    const first = await lastUse();
    passSeconds(3000);
    expect(await lastUse()).toBe(first);
    passSeconds(1000);
    expect(await lastUse()).toBe(inSeconds(0));

    passSeconds(60);
    for (let count = 0; count < limits.devicesPerPerson; count++) await newDevice(idle.name);
    expect(await statusOf(idle.api.getMe({}))).toBe(401);
    expect((await admin.listDevices({ person: idle.name })).items).toHaveLength(limits.devicesPerPerson);
  });
});

describe("the audit log", () => {
  test("filters by actor, board and operation, pages, and names what was known only by its id", async () => {
    const { slug } = await newBoard();
    const { name, api } = await newPerson({ role: "admin" });
    for (const each of ["first", "second"]) {
      await api.revokeToken(await api.createToken({ name: each, role: "runner", board: slug }));
    }
    await admin.revokeToken(await admin.createToken({ name: "third", role: "runner", board: slug }));

    const filter = { actor: name.toUpperCase(), board: slug, operation: "revokeToken", limit: 1 };
    const newest = await admin.listAudit(filter);
    const oldest = await admin.listAudit({ ...filter, cursor: newest.nextCursor });
    expect([...newest.items, ...oldest.items].map(({ input }) => JSON.parse(input).name)).toEqual(["second", "first"]);
    expect(oldest.nextCursor).toBeNull();
  });

  test("keeps only its newest entries", async () => {
    await admin.createPerson({ name: "oldest-kept", role: "viewer" });
    await env.DB.prepare(
      `insert into audit_log select seq + ?, 'far-later', at, actor, credential_id, operation, board, input
       from audit_log order by seq desc limit 1`,
    )
      .bind(limits.auditEntriesKept - 1)
      .run();
    await deleteExpired(openDatabase(env.DB), Date.now());
    expect((await admin.listAudit({})).items).toHaveLength(2);
  });
});
