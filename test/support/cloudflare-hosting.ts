/** The machines behind the Cloudflare stand-in: one D1 database, and one Worker made only of what was uploaded. */
import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Miniflare } from "miniflare";
import { unstable_splitSqlQuery } from "wrangler";

export async function startHosting(folder: string) {
  const databaseId = randomUUID();
  const shared = { host: "127.0.0.1", port: 0, cf: false, resourcePersistencePath: join(folder, "state") };
  const holder = {
    name: "database",
    compatibilityDate: "2026-12-01",
    manifest: { mainModule: "empty.js", modules: { "empty.js": { type: "esm", contents: "export default {}" } } },
    env: { DB: { type: "d1", id: databaseId } },
  };
  const miniflare = new Miniflare({ ...shared, workers: [{ config: holder }] });
  await miniflare.ready;
  const assets = new Map();
  let manifest = {};

  function writeAssets({ id, metadata }) {
    const directory = join(folder, id);
    const { _headers, not_found_handling: notFoundHandling, run_worker_first: runWorkerFirst } = metadata.assets.config;
    const files = Object.entries(manifest).map(([path, { hash }]) => [path, assets.get(hash)]);
    for (const [path, content] of [...files, ["_headers", _headers]]) {
      mkdirSync(dirname(join(directory, path)), { recursive: true });
      writeFileSync(join(directory, path), content);
    }
    return { directory, notFoundHandling, runWorkerFirst, hasUserWorker: true };
  }

  return {
    databaseId,
    async query(sql: string) {
      const database = await miniflare.getD1Database("DB", "database");
      return database.batch(unstable_splitSqlQuery(sql).map((statement) => database.prepare(statement)));
    },

    /** Returns the hashes of the files that are still to be uploaded. */
    expectAssets(files) {
      manifest = files;
      return Object.values(files).flatMap(({ hash }) => (assets.has(hash) ? [] : [hash]));
    },
    addAsset: (hash, content) => assets.set(hash, content),

    async run(version) {
      const { metadata, bindings, files } = version;
      const readModule = async (file) => [
        file.name.replace(/^\.\//, ""),
        { type: file.type.includes("javascript") ? "esm" : "text", contents: await file.text() },
      ];
      const classes = bindings.flatMap((binding) => binding.class_name ?? []);
      const config = {
        name: "uploaded",
        compatibilityDate: metadata.compatibility_date,
        compatibilityFlags: metadata.compatibility_flags,
        manifest: {
          mainModule: metadata.main_module,
          modules: Object.fromEntries(await Promise.all(files.map(readModule))),
        },
        env: Object.fromEntries(bindings.map((binding) => [binding.name, bind(binding)])),
        exports: Object.fromEntries(classes.map((name) => [name, { type: "durable-object", storage: "sqlite" }])),
        assets: writeAssets(version),
      };
      await miniflare.setOptions({ ...shared, workers: [{ config }, { config: holder }] });
    },

    async fetch(url: URL, { method, headers, body }: Request) {
      const passed = [...headers].filter(([name]) => !["host", "connection"].includes(name));
      const init = { method, headers: passed, body: body && (await new Response(body).text()), redirect: "manual" };
      const reply = await miniflare.dispatchFetch(url.href, init);
      // The body has been decoded on its way here.
      const kept = [...reply.headers].filter(([name]) => !/^(content|transfer)-(encoding|length)$/.test(name));
      return new Response(reply.body && (await reply.arrayBuffer()), { status: reply.status, headers: kept });
    },

    stop: () => miniflare.dispose(),
  };
}

function bind({ type, database_id: id, text, class_name: exportName }) {
  if (type === "d1") return { type, id };
  if (type === "durable_object_namespace") return { type: "durable-object", worker: "uploaded", exportName };
  if (type === "plain_text" || type === "secret_text") return { type: "text", value: text };
  throw new Error(`The stand-in cannot bind a ${type}`);
}
