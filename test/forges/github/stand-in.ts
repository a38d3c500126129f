/** GitHub on loopback, at an Enterprise Server's paths. Whatever strays from the description is listed in `faults`. */
import { createHash, createHmac, type KeyObject, verify } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { type Answer, no } from "./answers.ts";
import { describeOperation } from "./description.ts";
import { readNode } from "./issues.ts";
import { createWorld, INSTALLATION_TOKEN, operationsOn, REPOSITORY, revertPullRequest, TOKEN } from "./operations.ts";

export type StandIn = Awaited<ReturnType<typeof startStandIn>>;

/** Stands between an operation and its caller. `act` does what GitHub would have done. */
type Meddler = (act: () => Promise<Answer>) => Answer | Promise<Answer>;

const described = new Map<string, ReturnType<typeof describeOperation>>();

export async function startStandIn(bare: string, appKey?: KeyObject) {
  const world = createWorld(bare);
  const requests: { id: string; status: number; at: number }[] = [];
  const faults: string[] = [];
  const meddlers = new Map<string, Meddler>();

  const server = createServer(async (request, response) => {
    const { status, body, headers } = await route(request).catch((error): Answer => {
      faults.push(`${request.method} ${request.url}: ${error.message}`);
      return no(500, "The stand-in cannot answer this");
    });
    const isText = typeof body === "string";
    response.writeHead(status, { "content-type": isText ? "text/plain" : "application/json", ...headers });
    response.end(isText ? body : JSON.stringify(body));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const operations = operationsOn(world, origin);
  for (const id of Object.keys(operations)) if (!described.has(id)) described.set(id, describeOperation(id));

  async function route(request: IncomingMessage): Promise<Answer> {
    const { pathname, searchParams } = new URL(String(request.url), origin);
    const body = JSON.parse((await text(request)) || "{}");
    if (pathname.startsWith("/logs/")) {
      if (request.headers.authorization) throw new Error("The host of the logs was sent the credential");
      return { status: 200, body: world.logs[Number(pathname.slice("/logs/".length))] };
    }
    if (pathname === "/api/graphql") {
      const { id, input } = body.variables;
      return answer("graphql", request, async () =>
        id ? readNode(world.issues, id) : revertPullRequest(world, input),
      );
    }

    for (const [id, operation] of described) {
      const found = operation.method === request.method && operation.pattern.exec(pathname.replace(/^\/api\/v3/, ""));
      if (!found) continue;
      const inPath = Object.entries(found.groups ?? {}).map(([name, value]) => [name, decodeURIComponent(value)]);
      const address = Object.fromEntries([...inPath, ...searchParams]);
      operation.checkRequest({ ...address }, body);
      return answer(id, request, async () => {
        const isKnown = !address.owner || `${address.owner}/${address.repo}` === REPOSITORY;
        const given = isKnown ? await operations[id]({ ...address, ...body }) : no(404, "Not Found");
        return { ...given, body: operation.reply(given.status, given.body) };
      });
    }
    throw new Error("There is no such operation");
  }

  async function answer(id: string, request: IncomingMessage, act: () => Promise<Answer>): Promise<Answer> {
    const at = Date.now();
    const [, secret = ""] = request.headers.authorization?.split(" ") ?? [];
    const isKnown = id.startsWith("apps/") ? isSignedByApp(secret) : [TOKEN, INSTALLATION_TOKEN].includes(secret);
    const given = isKnown ? await (meddlers.get(id) ?? act)(act) : no(401, "Bad credentials");

    const etag = `"${createHash("sha256")
      .update(JSON.stringify(given.body ?? null))
      .digest("hex")}"`;
    const isSame = given.status === 200 && request.headers["if-none-match"] === etag;
    requests.push({ id, at, status: isSame ? 304 : given.status });
    return { ...(isSame ? { status: 304 } : given), headers: { etag, ...given.headers } };
  }

  function isSignedByApp(jwt: string): boolean {
    const [header, claims, signature = ""] = jwt.split(".");
    return (
      !!appKey && verify("sha256", Buffer.from(`${header}.${claims}`), appKey, Buffer.from(signature, "base64url"))
    );
  }

  return Object.assign(world, {
    /** What connects a board to it. */
    connection: {
      repository: REPOSITORY,
      apiUrl: `${origin}/api/v3`,
      credential: { type: "token", token: TOKEN },
    } as const,
    requests,
    faults,
    meddlers,
    meddleOnce(id: string, meddler: Meddler): void {
      meddlers.set(id, (act) => {
        meddlers.delete(id);
        return meddler(act);
      });
    },
    statusesOf: (id: string) => requests.filter((request) => request.id === id).map(({ status }) => status),
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  });
}

export function deliver({ url, secret }: { url: string; secret: string }, body: string): Promise<Response> {
  const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
  return fetch(url, { method: "POST", body, headers: { "X-Hub-Signature-256": signature } });
}
