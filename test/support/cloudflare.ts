/**
 * The parts of Cloudflare's API that wrangler calls in a deploy, on loopback. It runs what it is given: the SQL on a
 * real D1, and the uploaded modules, bindings and assets under workerd. Its replies follow what wrangler reads of them.
 */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { Hono } from "hono";
import { startHosting } from "./cloudflare-hosting.ts";
import { writeFiles } from "./repository.ts";

const TOKEN = "a-made-up-cloudflare-token";
const UPLOAD_JWT = `e30.${btoa(JSON.stringify({ exp: 4_000_000_000 }))}.unsigned`;

const ok = (result) => Response.json({ success: true, errors: [], messages: [], result });
const no = (status, code, message) =>
  Response.json({ success: false, errors: [{ code, message }], messages: [], result: null }, { status });
const noWorker = () => no(404, 10007, "This Worker does not exist on your account.");

export async function startCloudflare(folder: string) {
  const hosting = await startHosting(folder);
  const temporary = join(folder, "tmp");
  // After an unexpected error wrangler looks for its own updates, and only a fresh answer in its cache prevents that.
  await writeFiles(temporary, {
    "update-check/wrangler-latest.json": JSON.stringify({ latest: null, lastUpdate: Date.now() }),
  });
  const cloud = {
    accounts: [{ id: "a".repeat(32), name: "Personal" }],
    subdomain: "ada" as string | undefined,
    databases: [],
    /** The one Worker that it can hold: its name, its live version, and what is attached to it. */
    worker: undefined,
    /** What has changed the account, in order. */
    changes: [] as string[],
    /** Requests that match are refused. */
    failing: undefined as RegExp | undefined,
    /** So many visits to the Worker's address meet an error page first, as at a new name. */
    visitsTooEarly: 0,
    unexpected: [] as string[],
    query: hosting.query,
  };
  const app = new Hono();

  app.all("/visit", async (c) => {
    const url = new URL(c.req.query("url"));
    const { name, onWorkersDev, domains = [] } = cloud.worker ?? {};
    const hosts = [...domains, onWorkersDev && `${name}.${cloud.subdomain}.workers.dev`];
    if (!hosts.includes(url.host) || cloud.visitsTooEarly-- > 0) return c.text("There is nothing here yet", 404);
    return hosting.fetch(url, c.req.raw);
  });

  app.use("/client/v4/*", async (c, next) => {
    const bearer = c.req.header("Authorization")?.slice("Bearer ".length);
    if (bearer !== TOKEN && bearer !== UPLOAD_JWT) return no(401, 10000, "Authentication error");
    if (cloud.failing?.test(`${c.req.method} ${c.req.path}`)) return no(400, 10013, "The stand-in was told to fail.");
    return next();
  });
  app.get("/client/v4/user/tokens/verify", () => ok({ status: "active" }));
  app.get("/client/v4/user", () => ok({ email: "ada@example.com" }));
  app.get("/client/v4/accounts", () => ok(cloud.accounts));
  app.get("/client/v4/memberships", () => ok(cloud.accounts.map((account) => ({ account }))));
  const account = `/client/v4/accounts/${cloud.accounts[0].id}`;
  app.route(`${account}/d1/database`, databaseRoutes(cloud, hosting));
  app.route(`${account}/workers`, workerRoutes(cloud, hosting));
  app.notFound((c) => {
    cloud.unexpected.push(`${c.req.method} ${c.req.path}`);
    return no(404, 7003, "No route for that URI");
  });

  const server = createServer(async (request, response) => {
    const { method, headers } = request;
    const content = await buffer(request);
    const body = content.length > 0 ? content : undefined;
    const reply = await app.fetch(new Request(`http://127.0.0.1${request.url}`, { method, headers, body }));
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(Buffer.from(await reply.arrayBuffer()));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;

  return Object.assign(cloud, {
    /** Points wrangler, and any visit to an https address, at this stand-in. */
    env: {
      CLOUDFLARE_API_BASE_URL: `${url}/client/v4`,
      CLOUDFLARE_API_TOKEN: TOKEN,
      TMPDIR: temporary,
      NODE_OPTIONS: `--import=${pathToFileURL(join(import.meta.dirname, "cloudflare-edge.js"))}`,
    },
    visit: (address, init?) => fetch(`${url}/visit?${new URLSearchParams({ url: address })}`, init),
    binding: (name) => cloud.worker.bindings.find((binding) => binding.name === name),
    async stop() {
      server.closeAllConnections();
      server.close();
      await hosting.stop();
    },
  });
}

function databaseRoutes(cloud, hosting) {
  const find = (key) => cloud.databases.find(({ uuid, name }) => key === uuid || key === name);
  return new Hono()
    .get("/", () => ok(cloud.databases))
    .get("/:key", (c) => (find(c.req.param("key")) ? ok(find(c.req.param("key"))) : no(404, 7404, "Not found")))
    .post("/", async (c) => {
      const { name } = await c.req.json();
      if (find(name)) return no(400, 7502, "A database with that name already exists");
      cloud.databases.push({ uuid: hosting.databaseId, name });
      cloud.changes.push(`create database ${name}`);
      return ok(find(name));
    })
    .post(`/${hosting.databaseId}/query`, async (c) => {
      const { sql } = await c.req.json();
      const results = await hosting.query(sql).catch((error) => error);
      if (results instanceof Error) return no(400, 7500, results.message);
      const migration = /INSERT INTO "?d1_migrations"? \(name\)\s+values \('(.+)'\)/i.exec(sql)?.[1];
      if (migration) cloud.changes.push(`migrate ${migration}`);
      return ok(results);
    });
}

function workerRoutes(cloud, hosting) {
  const versions = new Map();

  async function readVersion(c) {
    const form = await c.req.formData();
    const metadata = JSON.parse(await new Response(form.get("metadata")).text());
    const isKept = ({ name, type }) =>
      metadata.keep_bindings?.includes(type) && !metadata.bindings.some((binding) => binding.name === name);
    const bindings = [...metadata.bindings, ...(cloud.worker?.bindings ?? []).filter(isKept)];
    const id = randomUUID();
    versions.set(id, { id, metadata, bindings, files: [...form.values()].filter((part) => part instanceof File) });
    return versions.get(id);
  }

  async function goLive(name, version) {
    const migrationTag = version.metadata.migrations?.new_tag ?? cloud.worker?.migrationTag;
    await hosting.run(version);
    cloud.worker = { ...cloud.worker, ...version, name, migrationTag };
    cloud.changes.push(`upload ${name}`);
  }

  const script = () => ({ tag: "tag", last_deployed_from: "wrangler", migration_tag: cloud.worker.migrationTag });
  const subdomain = () => ({ enabled: cloud.worker.onWorkersDev ?? false, previews_enabled: false });
  const attach = (read) => async (c) => {
    const body = await c.req.json();
    Object.assign(cloud.worker, read(body));
    return ok(body);
  };
  const ifThere = (c, next) => (cloud.worker?.name === c.req.param("name") ? next() : noWorker());

  return new Hono()
    .get("/subdomain", () => (cloud.subdomain ? ok({ subdomain: cloud.subdomain }) : no(404, 10007, "No subdomain")))
    .get("/subdomains/:name", () => no(404, 10032, "This subdomain is free"))
    .put("/subdomain", async (c) => {
      cloud.subdomain = (await c.req.json()).subdomain;
      return ok({ subdomain: cloud.subdomain });
    })
    .post("/scripts/:name/assets-upload-session", async (c) => {
      const missing = hosting.expectAssets((await c.req.json()).manifest);
      return ok({ jwt: UPLOAD_JWT, buckets: missing.length > 0 ? [missing] : [] });
    })
    .post("/assets/upload", async (c) => {
      for (const [hash, file] of await c.req.formData())
        hosting.addAsset(hash, Buffer.from(await file.text(), "base64"));
      return ok({ jwt: UPLOAD_JWT });
    })
    .put("/scripts/:name", async (c) => {
      const version = await readVersion(c);
      await goLive(c.req.param("name"), version);
      return ok({ id: c.req.param("name"), deployment_id: version.id.replaceAll("-", "") });
    })
    .use("/:kind/:name/*", ifThere)
    .get("/services/:name", () => ok({ default_environment: { environment: "production", script: script() } }))
    .get("/workers/:name", () => ok({ subdomain: subdomain() }))
    .get("/scripts/:name/settings", () => ok({ bindings: cloud.worker.bindings }))
    .get("/scripts/:name/secrets", () =>
      ok(cloud.worker.bindings.filter(({ type }) => type === "secret_text").map(({ name, type }) => ({ name, type }))),
    )
    .get("/scripts/:name/deployments", () =>
      ok({ deployments: [{ id: "live", versions: [{ version_id: cloud.worker.id, percentage: 100 }] }] }),
    )
    .get("/scripts/:name/versions/:id", (c) => {
      const hide = (binding) => (binding.type === "secret_text" ? { ...binding, text: undefined } : binding);
      return ok({ resources: { bindings: versions.get(c.req.param("id")).bindings.map(hide) } });
    })
    .post("/scripts/:name/versions", async (c) => ok({ id: (await readVersion(c)).id, resources: { script: {} } }))
    .post("/scripts/:name/deployments", async (c) => {
      await goLive(c.req.param("name"), versions.get((await c.req.json()).versions[0].version_id));
      return ok({ id: "live" });
    })
    .patch("/scripts/:name/script-settings", () => ok({}))
    .post(
      "/scripts/:name/subdomain",
      attach(({ enabled }) => ({ onWorkersDev: enabled })),
    )
    .put(
      "/scripts/:name/schedules",
      attach((schedules) => ({ crons: schedules.map(({ cron }) => cron) })),
    )
    .post("/scripts/:name/domains/changeset", () => ok({ added: [], removed: [], updated: [], conflicting: [] }))
    .put(
      "/scripts/:name/domains/records",
      attach(({ origins }) => ({ domains: origins.map((each) => each.hostname) })),
    );
}
