/**
 * What `$KITTYCLAW_API_URL` leads to: a port on loopback, open for one run, which adds that run's token to the requests
 * that bring its key. curl reads the key from a file, because any user of the machine can read an address on a command line.
 */
import { randomUUID } from "node:crypto";
import { addAbortListener, once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { unescape as unescapeInUrl } from "node:querystring";
import { slugify } from "../../protocol/fields.ts";
import { KITTYCLAW_PATH } from "../../protocol/kittyclaw-routes.ts";
import { limits } from "../../protocol/limits.ts";
import { workName } from "../git/branch.ts";
import type { Host } from "../jobs/host.ts";
import { describeOutage, REQUEST_LIMIT_MS } from "../lease/connection.ts";
import type { AgentRun } from "../lease/run.ts";

/**
 * The sandbox's NO_PROXY keeps 127.0.0.1 inside the sandbox. This address goes to its proxy, which lets through the one
 * port that it is told to. It also keeps the key from the servers that an agent tests on 127.0.0.1.
 */
export const RELAY_ADDRESS = "127.0.0.2";

export interface Relay {
  /** Address and port. */
  host: string;
  /** The folder with curl's settings, which the agent's commands must be able to read. */
  curlHome: string;
  variables: Record<string, string>;
}

/** It closes when the run's signal aborts. */
export async function openRelay(run: AgentRun, host: Host, curlHome: string): Promise<Relay> {
  const { job, brief } = run.lease;
  const { no_proxy, NO_PROXY } = host.env;
  const key = randomUUID();
  const credentials = btoa(`run:${key}`);
  run.secrets.add([key, credentials]);
  await teachCurl(curlHome, key);

  const server = createServer(async (request, response) => {
    const { status, type, body } =
      request.headers.authorization === `Basic ${credentials}`
        ? await forward(request, run, host).catch((error) =>
            refusal(502, `The board did not answer (${describeOutage(error)}). Read before you repeat a write.`),
          )
        : refusal(401, "Only this run's curl is let in, with no Authorization header of your own. Use that, or MCP.");
    response.writeHead(status, { "Content-Type": type }).end(body);
  });
  await once(server.listen(0, RELAY_ADDRESS), "listening");
  addAbortListener(run.signal, () => server.close().closeAllConnections());
  const where = `${RELAY_ADDRESS}:${(server.address() as AddressInfo).port}`;

  return {
    host: where,
    curlHome,
    variables: {
      KITTYCLAW_API_URL: `http://${where}`,
      KITTYCLAW_PROJECT_SLUG: host.slug,
      KITTYCLAW_TICKET_ID: String(brief.ticket?.id ?? ""),
      CLAUDE_AGENT: job.agent ?? "",
      CURL_HOME: curlHome,
      ...(!host.sandboxed && { no_proxy: [no_proxy ?? NO_PROXY, RELAY_ADDRESS].filter(Boolean).join(",") }),
    },
  };
}

/** Unlike a header in `.curlrc`, a netrc entry goes to its own address only. */
async function teachCurl(dir: string, key: string): Promise<void> {
  const netrc = join(dir, "netrc");
  await mkdir(dir, { recursive: true, mode: 0o700 });
  await writeFile(netrc, `machine ${RELAY_ADDRESS} login run password ${key}\n`, { mode: 0o600 });
  await writeFile(join(dir, ".curlrc"), `netrc-optional\nnetrc-file = ${JSON.stringify(netrc)}\n`);
}

const refusal = (status: number, error: string) => ({
  status,
  type: "application/json",
  body: JSON.stringify({ error }),
});

async function forward(request: IncomingMessage, run: AgentRun, host: Host) {
  // Parsing resolves `..`, so the path cannot climb out of the prefix that it is put under.
  const { pathname, search } = new URL(`http://relay/${request.url}`);
  const steps = pathname.split("/").filter(Boolean);
  const [, collection, project] = steps;
  if (collection === "projects" && project && meansOwnBoard(project, run, host)) steps[2] = host.slug;

  const body = await readUpTo(limits.requestBytes, request);
  if (!body) return refusal(413, `The body is larger than ${limits.requestBytes} bytes.`);
  const reply = await fetch(`${host.url}${KITTYCLAW_PATH}/${steps.join("/")}${search}`, {
    method: request.method,
    headers: { Authorization: `Bearer ${run.lease.token}` },
    body: body.length > 0 && request.method !== "GET" ? body : undefined,
    redirect: "error",
    signal: AbortSignal.any([run.signal, AbortSignal.timeout(REQUEST_LIMIT_MS)]),
  });
  return { status: reply.status, type: reply.headers.get("Content-Type") ?? "text/plain", body: await reply.text() };
}

/** Null for a longer body. The control plane would refuse that too, but hang up before its reason was read. */
async function readUpTo(maxBytes: number, request: IncomingMessage) {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes <= maxBytes) chunks.push(chunk);
  }
  return bytes <= maxBytes ? Buffer.concat(chunks) : null;
}

/** Skills take a folder's name for the project's: the worktree's, or the checkout's as they knew it. */
function meansOwnBoard(project: string, { lease }: AgentRun, { clone }: Host): boolean {
  const guess = slugify(unescapeInUrl(project));
  const folders = [workName(lease), basename(clone.repository.root)];
  return folders.map(slugify).includes(guess) && !lease.brief.profile.boards.includes(guess);
}
