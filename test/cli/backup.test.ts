import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { readdir, readFile, stat, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect } from "vitest";
import { createCorrections } from "../../cli/backup/corrections.ts";
import { writeBackup } from "../../cli/backup/file.ts";
import { type ControlPlane, startControlPlane } from "../support/control-plane.ts";
import { fillWorkspace, viewsOf } from "../support/filled-workspace.ts";
import { secrets } from "../support/slack.ts";
import { eventually, type Machine, test } from "./command.ts";

let source: ControlPlane;
let target: ControlPlane;
let filled: Awaited<ReturnType<typeof fillWorkspace>>;
const photo = new Uint8Array(randomBytes(2_500_000));
/** Each is `fillWorkspace`, with a photo of four bytes, as `signalbox backup` wrote it. Never make one again. */
const released = join(import.meta.dirname, "backups");

beforeAll(async () => {
  [source, target] = await Promise.all([startControlPlane(), startControlPlane()]);
  filled = await fillWorkspace(source, photo);
});
afterAll(() => Promise.all([source.stop(), target.stop()]));

const on = (plane: ControlPlane, machine: Machine, args: string[], token = plane.adminToken) =>
  machine.signalbox(args, { env: { SIGNALBOX_URL: plane.url, SIGNALBOX_TOKEN: token } });

async function* pagesOf({ api }: ControlPlane, stores: string[], between = async () => {}) {
  for (const store of stores) {
    for (let cursor: string | null | undefined; cursor !== null; await between()) {
      const { nextCursor, ...page } = await api.readBackupPage({ store, cursor });
      yield { store, ...page };
      cursor = nextCursor;
    }
  }
}

/** Every table of a store, as its pages add up. */
async function tablesOf(plane: ControlPlane, store: string, between?: () => Promise<void>) {
  const pages = await Array.fromAsync(pagesOf(plane, [store], between));
  const corrections = createCorrections();
  for (const page of pages) corrections.collect(page);
  const parts = Object.groupBy(pages.flatMap(corrections.apply), ({ table }) => table);
  const rowsOf = (each) => each.flatMap(({ rows }) => rows).sort(([one], [other]) => one - other);
  return Object.fromEntries(Object.entries(parts).map(([table, each]) => [table, rowsOf(each)]));
}

test("a restored workspace is the one that was backed up, halted and with its leases void", async ({ machine }) => {
  const backup = await on(source, machine, ["backup", "--json"]);
  const { file, boards } = JSON.parse(backup.stdout);
  expect(boards).toEqual(["garden", "shop"]);
  expect((await stat(join(machine.folder, file))).mode & 0o777).toBe(0o600);

  await target.api.createBoard({ name: "Scratch" });
  await target.api.createTicket({ slug: "scratch", title: "To be erased" });
  const refused = await on(target, machine, ["restore", file]);
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("has 1 board") });
  const tried = await on(target, machine, ["restore", file, "--replace", "--dry-run", "--json"]);
  expect(JSON.parse(tried.stdout)).toMatchObject({ erasedBoards: ["scratch"], dryRun: true });
  expect((await target.api.listTickets({ slug: "scratch" })).items).toHaveLength(1);

  expect(await on(target, machine, ["restore", file, "--replace"])).toMatchObject({ exitCode: 0, stderr: "" });
  await target.restart();
  expect(await viewsOf(target)).toEqual(await viewsOf(source));
  const { content } = await target.api.getAttachmentContent({ slug: "shop", id: filled.attachmentId });
  expect(Buffer.compare(content, photo)).toBe(0);

  const [before, after] = [await tablesOf(source, "board/garden"), await tablesOf(target, "board/garden")];
  const differing = Object.keys(before).filter(
    (table) => JSON.stringify(before[table]) !== JSON.stringify(after[table]),
  );
  expect(differing).toEqual(expect.arrayContaining(["events", "halts"]));
  expect(["events", "halts", "outbox", "queue_watch", "idempotency_records", "sqlite_sequence"]).toEqual(
    expect.arrayContaining(differing),
  );
  expect(after.events.slice(0, before.events.length)).toEqual(before.events);

  // The runner's token and the ping address came along, though the admin secret is another.
  const runner = target.apiFor(filled.runnerToken);
  expect((await fetch(new URL(filled.pingPath, target.url))).status).toBe(200);
  const { id, fence } = filled.liveRun;
  await expect(runner.renewRun({ slug: "shop", id, fence })).rejects.toMatchObject({ problem: { reason: "expired" } });
  expect(await runner.claim({ slug: "shop", runner: "laptop" })).toBeNull();
  expect((await target.api.getWorkspace({})).halt.reason).toMatch(/^Restored from the backup of 20/);
  expect(await target.api.getPublication({ id: 1 })).toMatchObject({ state: "pending", content: "We are open" });
  await target.api.resumeWorkspace({});
  expect(await runner.claim({ slug: "shop", runner: "laptop" })).toMatchObject({ fence: fence + 1 });

  expect((await target.api.createTicket({ slug: "shop", title: "Next" })).id).toBe(filled.deletedTicketId + 1);
  await target.api.createBoard({ name: "Scratch" });
  expect((await target.api.listTickets({ slug: "scratch" })).items).toEqual([]);
  const audited = (await target.api.listAudit({})).items.map(({ operation }) => operation);
  expect(audited).toEqual(expect.arrayContaining(["createToken", "startBackup", "finishRestore"]));
});

test("a board that is written to between the pages is backed up as it is at the last", async ({ machine }) => {
  const { api } = source;
  const slug = (await api.createBoard({ name: "Busy" })).slug;
  const description = "word ".repeat(19_000);
  for (let id = 1; id <= 14; id++) await api.createTicket({ slug, title: `Ticket ${id}`, description });
  const writes = [
    async () => {
      await api.updateTicket({ slug, id: 1, title: "Reworded", status: "Review" });
      await api.createComment({ slug, id: 2, body: "Goes with its ticket" });
      await api.createComment({ slug, id: (await api.createTicket({ slug, title: "Late" })).id, body: "Later still" });
    },
    () => api.deleteTicket({ slug, id: 2 }),
  ];
  const pages = await Array.fromAsync(pagesOf(source, [`board/${slug}`], async () => void (await writes.shift()?.())));
  expect(pages.flatMap(({ corrections }) => corrections)).not.toEqual([]);

  const { stores, ...header } = await api.startBackup({});
  const others = await Array.fromAsync(
    pagesOf(
      source,
      stores.filter((store) => store !== `board/${slug}`),
    ),
  );
  await writeBackup(join(machine.folder, "busy.gz"), header, [...pages, ...others]);
  expect(await on(target, machine, ["restore", "busy.gz", "--replace"])).toMatchObject({ exitCode: 0, stderr: "" });
  expect(await viewsOf(target)).toEqual(await viewsOf(source));
  expect((await target.api.listTickets({ slug, q: "reworded" })).items).toMatchObject([{ id: 1, status: "Review" }]);

  const { nextCursor: cursor } = await api.readBackupPage({ store: `board/${slug}` });
  await tablesOf(source, `board/${slug}`);
  await expect(api.readBackupPage({ store: `board/${slug}`, cursor })).rejects.toThrow("Another backup");
  await api.deleteBoard({ slug });
});

test("a damaged file, or one of a later release, is refused before anything is changed", async ({ machine }) => {
  await on(source, machine, ["backup", "good.gz"]);
  const good = await readFile(join(machine.folder, "good.gz"));
  const text = gunzipSync(good).toString();
  const flipped = Buffer.from(good);
  flipped[good.length >> 1] ^= 1;
  const { stores, ...header } = await source.api.startBackup({});
  const pages = await Array.fromAsync(pagesOf(source, stores));
  async function withPages(changed) {
    await writeBackup(join(machine.folder, "made.gz"), header, changed);
    return readFile(join(machine.folder, "made.gz"));
  }
  const files = [
    [good.subarray(0, -100), "is damaged"],
    [flipped, "is damaged"],
    [Buffer.from("A shopping list"), "is no backup"],
    [Buffer.alloc(0), "is no backup"],
    [gzipSync(text.replace("Fix the basket", "Fix the casket")), "does not match its digest"],
    [gzipSync(text.slice(0, text.lastIndexOf("{"))), "its end is missing"],
    [gzipSync(text.replace('"formatVersion":1', '"formatVersion":2')), "takes a later release"],
    [await withPages(pages.map((page) => ({ ...page, migrations: 99 }))), "of a later release"],
    [await withPages(pages.filter(({ store }) => store !== "monitors/shop")), "lacks monitors/shop"],
  ];

  await target.api.createBoard({ name: "Kept" });
  const before = await viewsOf(target);
  for (const [content, message] of files) {
    await writeFile(join(machine.folder, "bad.gz"), content);
    const { exitCode, stderr } = await on(target, machine, ["restore", "bad.gz", "--replace"]);
    expect({ exitCode, stderr }).toEqual({ exitCode: 1, stderr: expect.stringContaining(message) });
  }
  expect(await viewsOf(target)).toEqual(before);
});

test("a restore that is cut short leaves the workspace closed, until it is run again", async ({ machine }) => {
  await on(source, machine, ["backup", "whole.gz"]);
  await expect(target.api.restoreRows({ store: "directory", tables: [] })).rejects.toThrow("No restore is under way");
  const { stores } = await source.api.startBackup({});
  await target.api.startRestore({ stores: stores.map((store) => ({ store, migrations: 1 })), replace: true });
  await target.restart();
  await expect(target.api.createTicket({ slug: "shop", title: "Too soon" })).rejects.toThrow("must be run again");
  expect((await on(target, machine, ["backup", "whole.gz"])).stderr).toContain("must be run again");

  expect(await on(target, machine, ["restore", "whole.gz", "--replace"])).toMatchObject({ exitCode: 0 });
  await eventually(async () => expect(await viewsOf(target)).toEqual(await viewsOf(source)));
  expect((await readdir(machine.folder)).sort()).toEqual(["home", "whole.gz"]);
});

test("an admin's token is not enough, since a backup holds every secret", async ({ machine }) => {
  const { token } = await source.api.createToken({ name: "Nightly", role: "admin" });
  const { exitCode, stderr } = await on(source, machine, ["backup"], token);
  expect({ exitCode, stderr }).toEqual({ exitCode: 1, stderr: expect.stringContaining("takes the admin secret") });
  for (const call of ["readBackupPage", "startRestore", "restoreRows", "finishRestore"]) {
    await expect(source.apiFor(token)[call]({ store: "directory" })).rejects.toThrow("takes the admin secret");
  }
});

test("a file that cannot be written is refused before a backup is started", async ({ machine }) => {
  const started = () => source.api.listAudit({ operation: "startBackup" });
  const before = await started();
  expect((await on(source, machine, ["backup", "nowhere/b.gz"])).stderr).toContain("There is no folder");
  expect((await on(source, machine, ["backup", "home"])).stderr).toContain("home is a folder");
  expect(await started()).toEqual(before);
});

test("Ctrl-C leaves no part of a backup behind, and says that a restore is not finished", async ({ machine }) => {
  await on(source, machine, ["backup", "whole.gz"]);
  /** Runs a command against a server that answers its first calls, and then never again. */
  async function interrupt(args: string[], answers: object[]) {
    const stalled = Promise.withResolvers<void>();
    await using server = createServer((_, response) => {
      const answer = answers.shift();
      if (answer) response.setHeader("Content-Type", "application/json").end(JSON.stringify(answer));
      else stalled.resolve();
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    const command = on({ ...source, url: `http://127.0.0.1:${server.address().port}` }, machine, args);
    await stalled.promise;
    if (args[0] === "backup") await eventually(async () => expect(await readdir(machine.folder)).toHaveLength(3));
    command.kill("SIGINT");
    return await command;
  }

  expect(await interrupt(["backup", "whole.gz"], [await source.api.startBackup({})])).toMatchObject({ exitCode: 130 });
  expect((await readdir(machine.folder)).sort()).toEqual(["home", "whole.gz"]);
  const restore = await interrupt(["restore", "whole.gz"], [{ erasedBoards: [] }, { erasedBoards: [] }]);
  expect(restore).toMatchObject({ exitCode: 130, stderr: expect.stringContaining("Run it again with --replace") });
});

test("rebuild says what it found", async ({ machine }) => {
  const { stdout } = await on(source, machine, ["rebuild"]);
  expect(stdout).toBe("Compared the directory with 2 boards. Nothing was wrong.");
});

test("a restored workspace sends nothing to the outside until it is resumed", async ({ machine }) => {
  const heard: string[] = [];
  await using outside = createServer((request, response) => {
    heard.push(String(request.url));
    response.setHeader("Connection", "close").end('{"ok":true}');
  }).listen(0, "127.0.0.1");
  await once(outside, "listening");
  const url = `http://127.0.0.1:${outside.address().port}`;
  await on(source, machine, ["backup", "whole.gz"]);
  await on(target, machine, ["restore", "whole.gz", "--replace"]);

  const [{ api }, slug] = [target, "shop"];
  const actions = [{ type: "httpRequest", url: `${url}/deploy`, allowLocalTargets: true }];
  await api.haltWorkspace({ reason: "Still looking" });
  await api.putAutomations({
    slug,
    automations: [{ id: "ship", trigger: { type: "interval", seconds: 9999 }, actions }],
  });
  await api.fireAutomation({ slug, id: "ship" });
  await api.connectSlack({ ...secrets, apiUrl: url });
  // The new name leaves by the alarm that would have sent the request.
  await api.updateBoard({ slug, name: "Copy" });
  await eventually(async () => expect((await api.listBoards({})).items.at(-1).name).toBe("Copy"));
  expect(heard).toEqual([]);

  await api.resumeWorkspace({});
  await eventually(() => expect(heard.sort()).toEqual(["/auth.test", "/deploy"]));
});

test.for(readdirSync(released))("%s, which a release wrote, still restores", async (name, { machine }) => {
  const restored = await on(target, machine, ["restore", join(released, name), "--replace"]);
  expect(restored).toMatchObject({ exitCode: 0, stderr: "" });

  const { boards, onBoards, people } = await viewsOf(target);
  expect(boards).toMatchObject([{ slug: "garden" }, { slug: "shop" }]);
  expect(people.items).toContainEqual(expect.objectContaining({ name: "editor", boards: ["shop"] }));
  expect(onBoards[1]).toMatchObject({
    tickets: expect.arrayContaining([expect.objectContaining({ title: "Add gift cards", priority: "critical" })]),
    found: { items: [{ id: 1, title: "Fix the basket", labels: ["bug"] }] },
    lessons: { items: [{ rule: "Count money in cents" }] },
    monitors: [{ name: "Nightly" }],
  });
  const { content } = await target.api.getAttachmentContent({ slug: "shop", id: 1 });
  expect([...content]).toEqual([0, 1, 254, 255]);
});
