import { runInDurableObject } from "cloudflare:test";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { admin, clientFor, newBoard, passSeconds, refusalOf } from "../support/workerd.ts";

const search = (q, more = {}, client = admin) => client.searchTickets({ q, ...more });
const marked = ({ snippet }) => snippet.map(({ text, matched }) => (matched ? `[${text}]` : text)).join("");

test("a search finds titles, then descriptions, then comments, across boards, each ticket once and with a snippet", async () => {
  const [shop, blog] = [await newBoard(), await newBoard()];
  await shop.createTicket({ title: "Refunds time out", description: "A refund takes a minute" });
  await shop.createTicket({
    title: "Slow page",
    description: `${"Filler. ".repeat(500)}Only the\nréfund page is slow.`,
  });
  await blog.createTicket({ title: "Pricing page" });
  await blog.createComment({ id: 1, body: "Say <b>refunds</b> are free" });
  await blog.createComment({ id: 1, body: "No refunds after all" });
  passSeconds(1);
  await blog.createTicket({ title: "Write about refunding", status: "Done" });

  const { items, unreachable } = await search("REFUND");
  expect(items.map((each) => [each.board, each.ticketId, each.status, each.foundIn, marked(each)])).toEqual([
    [blog.slug, 2, "Done", "title", "Write about [refunding]"],
    [shop.slug, 1, "Backlog", "title", "[Refunds] time out"],
    [shop.slug, 2, "Backlog", "description", expect.stringMatching(/^….{0,200}Only the \[réfund\] page is slow\.$/)],
    [blog.slug, 1, "Backlog", "comment", "No [refunds] after all"],
  ]);
  expect(unreachable).toEqual([]);
  expect((await search("refund free")).items.map(marked)).toEqual(["Say <b>[refunds]</b> are [free]"]);
  expect((await search("#2", { board: shop.slug })).items).toMatchObject([{ title: "Slow page", foundIn: "number" }]);
  expect((await refusalOf(search("refund", { board: "nowhere" }))).status).toBe(404);
});

test("pages hold every result once, even when one ticket has most of the comments", async () => {
  const boards = [await newBoard(), await newBoard()];
  for (const board of boards) {
    for (const title of ["Quiet", "Kettle", "Kettle", "Talkative"]) await board.createTicket({ title });
    for (const id of [1, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4]) await board.createComment({ id, body: "The kettle" });
  }
  const paged = [];
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const page = await search("kettle", { limit: 3, cursor });
    paged.push(...page.items);
    cursor = page.nextCursor;
  }
  expect(paged).toHaveLength(8);
  expect(paged).toEqual((await search("kettle")).items);
  expect((await refusalOf(search("kettle", { cursor: "-1" }))).detail).toContain("nextCursor");
});

test("any text is a safe query", async () => {
  const board = await newBoard();
  await board.createTicket({ title: 'NOT a "title": C++ (near)' });
  for (const q of ['NOT "title":', "c++ (NEAR", "title - *"]) expect((await search(q)).items).toHaveLength(1);

  const pieces = fc.constantFrom(
    ..."\" * ( ) : ^ - + , { } \\ ' % _ # 0 OR AND NEAR/2 title: 🙂 字".split(" "),
    " ",
    "\n",
  );
  const texts = fc.oneof(fc.string({ unit: pieces, maxLength: 12 }), fc.string({ unit: "grapheme", maxLength: 20 }));
  for (const q of await fc.sample(
    texts.filter((text) => text.trim() !== ""),
    { numRuns: 100, seed: 6 },
  )) {
    expect((await search(q, { board: board.slug })).unreachable, q).toEqual([]);
  }
  expect((await refusalOf(search(" "))).detail).toContain("blank");
});

test("a search keeps to the boards that its asker may see, and names a board that did not answer", async () => {
  const [mine, theirs] = [await newBoard(), await newBoard()];
  for (const board of [mine, theirs]) await board.createTicket({ title: "Salaries" });
  const { token } = await admin.createToken({ name: "reader", role: "viewer", board: mine.slug });
  expect((await search("salaries", {}, clientFor(token))).items).toMatchObject([{ board: mine.slug }]);
  expect((await refusalOf(search("salaries", { board: theirs.slug }, clientFor(token)))).status).toBe(403);

  await runInDurableObject(theirs.object(), (_, { storage }) => void storage.sql.exec("drop table ticket_search"));
  expect(await search("salaries")).toMatchObject({ items: [{ board: mine.slug }], unreachable: [theirs.slug] });
});
