import { env } from "cloudflare:workers";
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { afterEach, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { CLOSE_REVOKED } from "../../protocol/socket.ts";
import worker from "../../worker/index.ts";
import { sweep } from "../support/alerting.ts";
import {
  admin,
  clientFor,
  eventually,
  followLink,
  listen,
  newBoard,
  ORIGIN,
  passSeconds,
  refusalOf,
  send,
} from "../support/workerd.ts";

const AUD = "a".repeat(64);
const HOUR = 3600;
const GRACE = 7 * 24 * HOUR;

async function newKey(kid) {
  const { privateKey, publicKey } = await generateKeyPair("RS256");
  return { kid, privateKey, jwk: { ...(await exportJWK(publicKey)), kid, alg: "RS256" } };
}

let key: Awaited<ReturnType<typeof newKey>>;
let otherKey: typeof key;
let team: string;
let published: (typeof key)[] | null;

beforeAll(async () => {
  [key, otherKey] = await Promise.all([newKey("this-month"), newKey("next-month")]);
  await admin.createPerson({ name: "ada", role: "editor", email: "ada@example.com" });
});
beforeEach(() => {
  team = crypto.randomUUID();
  published = [key];
  vi.spyOn(globalThis, "fetch").mockImplementation(async (url) => {
    expect(String(url)).toBe(`https://${team}.cloudflareaccess.com/cdn-cgi/access/certs`);
    return published ? Response.json({ keys: published.map(({ jwk }) => jwk) }) : new Response("Down", { status: 502 });
  });
});
afterEach(() => vi.restoreAllMocks());

const claims = (changes = {}) => ({
  iss: `https://${team}.cloudflareaccess.com`,
  aud: [AUD],
  email: "Ada@Example.com",
  exp: Math.floor(Date.now() / 1000) + HOUR,
  ...changes,
});
const signed = (changes = {}, { kid, privateKey } = key, alg = "RS256") =>
  new SignJWT(claims(changes)).setProtectedHeader({ alg, kid }).sign(privateKey);

const withAccess = (path, headers = {}) =>
  worker.fetch(new Request(`${ORIGIN}${path}`, { headers }), {
    ...env,
    SIGNALBOX_ACCESS_TEAM: team,
    SIGNALBOX_ACCESS_AUD: AUD,
  });
const arrive = (assertion) => withAccess("/sign-in/access", { "Cf-Access-Jwt-Assertion": assertion });
const cookieOf = (response) => response.headers.get("Set-Cookie")?.split(";")[0];
const asBrowser = (Cookie, method, path, headers = {}) =>
  send(method, path, { token: null, headers: { Cookie, ...headers } });

test("Access signs a person in by their address, for as long as its assertion lasts", async () => {
  const assertion = await signed();
  const arrival = await arrive(assertion);
  expect([arrival.status, arrival.headers.get("Location")]).toEqual([303, "/"]);
  expect(arrival.headers.get("Set-Cookie")).toMatch(/^__Host-.*HttpOnly/);
  const cookie = cookieOf(arrival);
  expect(await (await asBrowser(cookie, "GET", "/me")).json()).toMatchObject({ name: "ada", role: "editor" });
  expect((await admin.listAudit({})).items[0]).toMatchObject({ operation: "signIn", actor: { name: "ada" } });
  expect(cookieOf(await arrive(assertion))).toBe(cookie);

  expect((await asBrowser(cookie, "DELETE", "/session", { Origin: "https://elsewhere.test" })).status).toBe(403);

  passSeconds(HOUR + 10);
  expect((await asBrowser(cookie, "GET", "/me")).status).toBe(401);
  expect((await arrive(assertion)).status).toBe(401);
});

test("a device that is paired through Access lasts only while its person goes on passing Access", async () => {
  const passAccess = async () => clientFor(cookieOf(await arrive(await signed())).split("=")[1]);
  const browser = await passAccess();
  const { api: phone, token } = await followLink(await browser.createSignInLink({}));
  const socket = await listen((await newBoard()).slug, { token });
  const login = await admin.startLogin({ device: "A terminal" });
  await browser.decideLogin({ ...login, decision: "approved" });
  const terminal = clientFor((await admin.collectLogin(login)).token);
  const { api: byAdmin } = await followLink(await admin.createSignInLink({ person: "ada" }));

  passSeconds(GRACE);
  await passAccess();
  expect((await refusalOf(browser.getMe({}))).status).toBe(401);
  passSeconds(GRACE);
  const paired = [phone, terminal, (await followLink(await phone.createSignInLink({}))).api];
  for (const device of paired) await device.getMe({});

  passSeconds(HOUR);
  for (const device of paired) expect((await refusalOf(device.getMe({}))).status).toBe(401);
  await passAccess();
  expect((await refusalOf(phone.getMe({}))).status).toBe(401);
  await byAdmin.getMe({});
  await sweep();
  await eventually(() => expect(socket.closeCode).toBe(CLOSE_REVOKED));
});

test("signing in with the address of an invitation accepts it, unless it has expired", async () => {
  await admin.createInvitation({ name: "late", role: "admin", email: "late@example.com" });
  passSeconds(8 * 24 * HOUR);
  expect((await arrive(await signed({ email: "late@example.com" }))).status).toBe(401);

  await admin.renewInvitation({ name: "late" });
  const cookie = cookieOf(await arrive(await signed({ email: "late@example.com" })));
  expect(await (await asBrowser(cookie, "GET", "/me")).json()).toMatchObject({ name: "late", role: "admin" });
  expect((await admin.listInvitations({})).items).toEqual([]);
});

test.for([
  ["no assertion", () => "", 401],
  ["nonsense", () => "not.a.jwt", 401],
  ["no signature", () => new UnsecuredJWT(claims()).encode(), 401],
  ["another key's signature", () => signed({}, { ...otherKey, kid: key.kid }), 401],
  ["the public key as a shared secret", () => signed({}, { ...key, privateKey: Buffer.from(key.jwk.n) }, "HS256"), 401],
  ["another team", () => signed({ iss: "https://other.cloudflareaccess.com" }), 401],
  ["another application", () => signed({ aud: ["b".repeat(64)] }), 401],
  ["no expiry", () => signed({ exp: undefined }), 401],
  ["a service token", () => signed({ email: undefined, common_name: "id.access" }), 403],
  ["an unknown address", () => signed({ email: "<b>@example.com" }), 403],
])("%s gets no session", async ([, assertion, status]) => {
  const response = await arrive(await assertion());
  expect([response.status, cookieOf(response)]).toEqual([status, undefined]);
  const page = await response.text();
  expect(page).toContain("You are not signed in");
  expect(page).not.toContain("<b>");
});

test("Access's headers count nowhere else, and nowhere until it is set up", async () => {
  const headers = {
    "Cf-Access-Jwt-Assertion": await signed(),
    "Cf-Access-Authenticated-User-Email": "ada@example.com",
  };
  expect((await withAccess("/api/v1/me", headers)).status).toBe(401);
  expect((await worker.fetch(new Request(`${ORIGIN}/sign-in/access`, { headers }), env)).status).toBe(404);
  expect(await admin.getSignInMethods({})).toEqual({ accessUrl: null });
  expect(await (await withAccess("/api/v1/sign-in-methods")).json()).toEqual({ accessUrl: "/sign-in/access" });
});

test("a new key is picked up, a withdrawn one dropped, and keys that cannot be read let nobody in", async () => {
  expect((await arrive(await signed())).status).toBe(303);
  expect((await arrive(await signed())).status).toBe(303);
  expect(fetch).toHaveBeenCalledTimes(1);

  published = [otherKey];
  passSeconds(60);
  expect((await arrive(await signed({}, otherKey))).status).toBe(303);
  expect((await arrive(await signed())).status).toBe(401);

  published = null;
  passSeconds(HOUR);
  expect((await arrive(await signed({}, otherKey))).status).toBe(503);
});
