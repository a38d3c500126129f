import { runInDurableObject } from "cloudflare:test";
import { describe, expect, test } from "vitest";
import { limits } from "../../../protocol/limits.ts";
import { admin, adminToken, fetchWorker, newBoard, passSeconds, refusalOf, send } from "../../support/workerd.ts";

const bytesOf = (text) => new TextEncoder().encode(text);
const query = (board, sql) => runInDurableObject(board.object(), (_, { storage }) => storage.sql.exec(sql).toArray());
const timelineOf = async (board, id, subject) =>
  (await board.getTimeline({ id })).items.filter(({ type }) => type.startsWith(subject));

describe("documents", () => {
  test("each new text is a revision that stays readable, and a stale writer is refused", async () => {
    const board = await newBoard();
    const { id } = await board.todo();
    const agent = board.as((await board.take()).token);
    const plan = { id, name: "plan" };

    await board.putDocument({ id, name: "Plan", body: "First", ifRevision: 0 });
    for (const _ of ["once", "again"]) {
      expect(await agent.putDocument({ ...plan, body: "Second", ifRevision: 1 })).toMatchObject({ revision: 2 });
    }
    expect(await refusalOf(board.putDocument({ ...plan, body: "Third", ifRevision: 1 }))).toMatchObject({
      status: 412,
      detail: expect.stringContaining("revision 2, by programmer"),
    });
    await board.putDocument({ id, name: "audit", body: "Fine" });

    expect(await board.getDocument(plan)).toMatchObject({ body: "Second", author: { kind: "agent" } });
    expect(await agent.getDocument({ ...plan, revision: 1 })).toMatchObject({ body: "First" });
    expect(await refusalOf(board.getDocument({ ...plan, revision: 3 }))).toMatchObject({ status: 404 });
    expect((await board.listDocumentRevisions(plan)).items).toMatchObject([{ revision: 2 }, { revision: 1 }]);
    expect((await board.listDocuments({ id })).items).toMatchObject([
      { name: "audit", revision: 1, author: { name: "owner" } },
      { name: "plan", revision: 2, author: { name: "programmer" } },
    ]);

    passSeconds(60);
    expect(await refusalOf(agent.putDocument({ ...plan, body: "Late" }))).toMatchObject({ name: "lease-lost" });
    await board.deleteDocument(plan);
    expect((await board.listDocuments({ id })).items).toMatchObject([{ name: "audit" }]);
    expect(await timelineOf(board, id, "document.")).toMatchObject([
      { data: { name: "plan", revision: 1 } },
      { data: { name: "plan", revision: 2 }, actor: { name: "programmer" } },
      { data: { name: "audit" } },
      { type: "document.deleted", data: { name: "plan" } },
    ]);
  });

  test("at a limit the write is refused, and nothing is dropped", async () => {
    const board = await newBoard();
    const { id } = await board.createTicket({ title: "Wordy" });
    const write = (name, body) => board.putDocument({ id, name, body });
    for (let n = 1; n <= limits.revisionsPerDocument; n++) await write("plan", `Draft ${n}`);
    for (let n = 2; n <= limits.documentsPerTicket; n++) await write(`part-${n}`, "Text");

    expect((await refusalOf(write("plan", "More"))).detail).toContain("at most 100 revisions");
    expect((await refusalOf(write("another", "More"))).detail).toContain("at most 20 documents");
    expect((await refusalOf(write("part-2", "x".repeat(limits.documentChars + 1)))).errors[0].field).toBe("body");
    expect(await write("part-2", "語".repeat(limits.documentChars))).toMatchObject({ revision: 2 });
    expect(await board.getDocument({ id, name: "plan", revision: 1 })).toMatchObject({ body: "Draft 1" });
  });
});

describe("attachments", () => {
  test("the largest file comes back as it was, from rows that Cloudflare takes; one byte more is refused", async () => {
    const board = await newBoard();
    const { id } = await board.createTicket({ title: "Big" });
    const content = new Uint8Array(limits.attachmentBytes).map((_, index) => index % 251);
    const name = `Résumé "d'été" (1).bin`;
    const stored = await board.createAttachment({ id, name, content });
    expect(stored).toMatchObject({ name, sizeBytes: content.length });

    const fetched = await board.getAttachmentContent({ id: stored.id });
    expect([fetched.name, Buffer.compare(fetched.content, content)]).toEqual([name, 0]);
    const [{ most }] = await query(board, "select max(length(content)) as most from attachment_chunks");
    expect(most).toBeLessThan(2_000_000);

    // The body never ends, so only a refusal that does not wait for it can answer.
    const response = await fetchWorker(`/api/v1/boards/${board.slug}/tickets/${id}/attachments?name=more`, {
      method: "POST",
      headers: { Authorization: `Bearer ${adminToken}` },
      body: new FixedLengthStream(limits.attachmentBytes + 1).readable,
    });
    expect(await response.json()).toMatchObject({ status: 413, detail: expect.stringContaining("10000000 bytes") });
  });

  test("only raster images are served under their type, whatever the uploader says", async () => {
    const board = await newBoard();
    const { id } = await board.createTicket({ title: "Pages" });
    async function served(name) {
      const upload = { body: "<script>alert(1)</script>", headers: { "Content-Type": "text/html" } };
      const stored = await send("POST", `/boards/${board.slug}/tickets/${id}/attachments?name=${name}`, upload);
      const { headers } = await send("GET", `/boards/${board.slug}/attachments/${(await stored.json()).id}/content`);
      expect(headers.get("X-Content-Type-Options")).toBe("nosniff");
      expect(headers.get("Content-Security-Policy")).toContain("default-src 'none'");
      return [headers.get("Content-Type"), headers.get("Content-Disposition").split(";")[0]];
    }
    for (const name of ["page.html", "drawing.svg", "code.js", "shot.png.html", "png"]) {
      expect(await served(name)).toEqual(["application/octet-stream", "attachment"]);
    }
    expect(await served("Shot.PNG")).toEqual(["image/png", "inline"]);
  });

  test("an upload takes effect once, needs a live lease, and a bad one says what is wrong", async () => {
    const board = await newBoard();
    const { id } = await board.todo();
    const agent = board.as((await board.take()).token);
    const file = { id, name: "log.txt", content: bytesOf("one") };
    const once = { idempotencyKey: "log" };
    const stored = await agent.createAttachment(file, once);
    expect(await agent.createAttachment(file, once)).toEqual(stored);
    expect(await refusalOf(agent.createAttachment({ ...file, content: bytesOf("two") }, once))).toMatchObject({
      name: "idempotency-key-reused",
    });

    const why = async (fields) => (await refusalOf(agent.createAttachment({ ...file, ...fields }))).detail;
    expect(await why({ name: "../log.txt" })).toContain("no folder");
    expect(await why({ name: undefined })).toBe("name: Is required");
    expect(await why({ content: bytesOf("") })).toBe("content: Is empty");
    const form = { body: "--x", headers: { "Content-Type": "multipart/form-data; boundary=x" } };
    expect((await send("POST", `/boards/${board.slug}/tickets/${id}/attachments?name=a`, form)).status).toBe(400);
    passSeconds(60);
    expect(await why({})).toContain("expired");
    expect((await board.listAttachments({ id })).items).toEqual([stored]);

    await query(board, `update attachments set size_bytes = ${limits.attachmentBytesPerBoard - 2}`);
    expect((await refusalOf(board.createAttachment(file))).detail).toContain("Delete some first");
    await board.deleteAttachment({ id: stored.id });
    expect(await timelineOf(board, id, "attachment.")).toMatchObject([
      { type: "attachment.added", actor: { name: "programmer" }, data: { name: "log.txt" } },
      { type: "attachment.deleted" },
    ]);
    for (let n = 0; n < limits.attachmentsPerTicket; n++) await board.createAttachment(file);
    expect((await refusalOf(board.createAttachment(file))).detail).toContain("at most 50 attachments");
  });
});

test("a deleted ticket takes its documents and attachments with it, and no other's", async () => {
  const board = await newBoard();
  for (const id of [1, 2]) {
    await board.createTicket({ title: "Papers" });
    await board.putDocument({ id, name: "plan", body: "Text" });
    await board.createAttachment({ id, name: "log.txt", content: bytesOf("Text") });
  }
  await board.deleteTicket({ id: 1 });
  for (const table of ["document_revisions", "attachments", "attachment_chunks"]) {
    expect(await query(board, `select 1 from ${table}`)).toHaveLength(1);
  }
});

test("a notebook is its agent's and people's alone, comes with each brief, and goes with its agent", async () => {
  const board = await newBoard();
  await board.createMember({ name: "scribe", kind: "agent" });
  const { id } = await board.todo({ assignee: "scribe" });
  const first = await board.take();
  const [scribe, own] = [board.as(first.token), { name: "scribe" }];
  expect(first.brief.notebook).toMatchObject({ body: "", revision: 0 });
  await scribe.putNotebook({ ...own, body: "Mine", ifRevision: 0 });
  await board.putNotebook({ ...own, body: "Corrected", ifRevision: 1 });

  const refused = async (call) => (await refusalOf(call)).status;
  expect(await refused(scribe.putNotebook({ ...own, body: "Mine, and more", ifRevision: 1 }))).toBe(412);
  const tooLong = "x".repeat(limits.notebookChars + 1);
  expect(await refused(scribe.putNotebook({ ...own, body: tooLong, ifRevision: 2 }))).toBe(422);
  expect(await refused(scribe.getNotebook({ name: "reviewer" }))).toBe(403);
  expect(await refused(scribe.putNotebook({ name: "reviewer", body: "Approve", ifRevision: 0 }))).toBe(403);
  const viewer = board.as((await admin.createToken({ name: "viewer", role: "viewer" })).token);
  expect(await viewer.getNotebook(own)).toMatchObject({ body: "Corrected", author: { name: "owner" } });

  await scribe.putDocument({ id, name: "plan", body: "Text" });
  await board.finish(first, "deferred", { retryAt: new Date().toISOString() });
  passSeconds(60);
  expect((await board.take()).brief).toMatchObject({
    notebook: { body: "Corrected", revision: 2 },
    documents: [{ name: "plan", revision: 1 }],
  });

  await board.deleteMember(own);
  await board.createMember({ ...own, kind: "agent" });
  expect(await board.getNotebook(own)).toMatchObject({ body: "", revision: 0 });
});
