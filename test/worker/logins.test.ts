import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import { admin, clientFor, fetchWorker, newBoard, ORIGIN, passSeconds, refusalOf } from "../support/workerd.ts";

const stranger = clientFor(undefined);
const start = (device = "Terminal on attic") => stranger.startLogin({ device });
const collect = ({ id, secret }) => stranger.collectLogin({ id, secret });
const approve = ({ id, code }, as = admin) => as.decideLogin({ id, code, decision: "approved" });
const answers = () => env.DB.prepare("select count(*) as n from login_answers").first("n");

async function signedIn(person) {
  await admin.createPerson(person);
  const { url } = await admin.createSignInLink({ person: person.name });
  const body = JSON.stringify({ code: url.split("#")[1] });
  const { headers } = await fetchWorker("/api/v1/session", { method: "POST", body });
  return clientFor(/=([^;]+)/.exec(headers.get("Set-Cookie"))[1]);
}

test("an approved login acts as the person, with their role and boards as those change, until it is signed out", async () => {
  const [mine, other] = [await newBoard(), await newBoard()];
  const browser = await signedIn({ name: "kept", role: "editor", boards: [mine.slug] });
  const login = await start("Büro 💻");
  expect(login).toMatchObject({
    url: `${ORIGIN}/login/${login.id}`,
    code: expect.stringMatching(/^[A-Z]{4}-[A-Z]{4}$/),
  });
  expect(await collect(login)).toMatchObject({ state: "pending", token: null });
  expect(await browser.getLogin({ id: login.id })).toEqual({
    id: login.id,
    device: "Büro 💻",
    state: "pending",
    expiresAt: login.expiresAt,
  });

  await approve({ ...login, code: ` ${login.code.toLowerCase().replace("-", " ")}` }, browser);
  const { token } = await collect(login);
  expect(await mine.as(token).createTicket({ title: "Mine" })).toMatchObject({ createdBy: { name: "kept" } });
  expect((await refusalOf(other.as(token).getBoard())).name).toBe("forbidden");
  await admin.updatePerson({ name: "kept", role: "viewer" });
  expect((await refusalOf(mine.as(token).createTicket({ title: "No more" }))).name).toBe("forbidden");

  const audit = JSON.stringify(await admin.listAudit({}));
  expect(audit).toContain("decideLogin");
  expect(audit.toUpperCase()).not.toContain(login.code.slice(5));
  await clientFor(token).signOut({});
  expect((await refusalOf(clientFor(token).getMe({}))).name).toBe("unauthenticated");
});

test("a login is answered once and collected once, even in a race", async () => {
  const login = await start();
  await approve(login);
  const tries = await Promise.allSettled([collect(login), collect(login), collect(login)]);
  expect(tries.filter(({ value }) => value?.token)).toHaveLength(1);
  expect((await refusalOf(collect(login))).name).toBe("conflict");
  expect((await refusalOf(approve(login))).name).toBe("conflict");

  const denied = await start();
  await admin.decideLogin({ id: denied.id, decision: "denied" });
  expect((await refusalOf(approve(denied))).name).toBe("conflict");
  expect(await collect(denied)).toMatchObject({ state: "denied", token: null });
});

test("the link alone approves nothing and collects nothing, and what it says cannot be changed", async () => {
  const login = await start();
  expect((await refusalOf(approve({ ...login, code: undefined }))).errors).toMatchObject([{ field: "code" }]);
  const renamed = login.id.replace(/^(\w+-\w+)-.*/, `$1-${btoa("Trusted!!")}`);
  expect((await refusalOf(approve({ ...login, id: renamed }))).errors).toMatchObject([{ field: "code" }]);
  const prolonged = login.id.replace(/-\w+-/, "-zzzzzzzzz-");
  expect((await refusalOf(admin.decideLogin({ id: prolonged, decision: "denied" }))).name).toBe("not-found");

  const { token } = await admin.createToken({ name: "owner", role: "admin" });
  expect((await refusalOf(approve(login, clientFor(token)))).name).toBe("forbidden");
  await approve(login);
  expect((await refusalOf(collect({ id: login.id, secret: (await start()).secret }))).name).toBe("unauthenticated");
});

test("a stranger's logins store nothing, and a login expires whether or not it was approved", async () => {
  const before = await answers();
  const [ignored, late] = await Promise.all(Array.from({ length: 20 }, () => start()));
  await collect(ignored);
  expect(await answers()).toBe(before);

  await approve(late);
  passSeconds(600);
  expect((await refusalOf(approve(ignored))).detail).toContain("expired");
  expect(await collect(late)).toMatchObject({ state: "expired", token: null });
});
