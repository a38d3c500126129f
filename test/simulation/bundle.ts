import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { build, type Plugin } from "esbuild";
import { root } from "../../scripts/tools.ts";

/** A change to one source file, made as it is loaded. */
export interface Mutation {
  file: string;
  from: string;
  to: string;
}

/** A bundle has one copy of Drizzle, so its slow search for a class of the same name in another copy finds nothing. */
const oneDrizzle: Mutation = {
  file: "node_modules/drizzle-orm/entity.js",
  from: "if (value instanceof type) {",
  to: "return value instanceof type; {",
};

/** The simulation and the product as one script for Node, built from the sources as the Worker is. */
export async function bundle(outfile: string, mutation?: Mutation): Promise<void> {
  await build({
    ...{ outfile, bundle: true, platform: "node", format: "esm", target: "node22", logLevel: "silent" },
    entryPoints: [join(import.meta.dirname, "thread.ts")],
    loader: { ".sql": "text" },
    mainFields: ["module", "main"],
    alias: { "cloudflare:workers": join(import.meta.dirname, "platform/cloudflare-workers.ts") },
    banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
    plugins: [oneDrizzle, ...(mutation ? [mutation] : [])].map(mutate),
  });
}

function mutate({ file, from, to }: Mutation): Plugin {
  return {
    name: "mutation",
    setup({ onLoad, onEnd }) {
      let places = 0;
      onLoad({ filter: new RegExp(`${basename(file)}$`) }, async ({ path }) => {
        if (path !== join(root, file)) return;
        const pieces = (await readFile(path, "utf8")).split(from);
        places = pieces.length - 1;
        return { contents: pieces.join(to), loader: "ts" };
      });
      onEnd(() => {
        if (places !== 1) throw new Error(`The mutation no longer applies: ${file} has "${from}" ${places} times.`);
      });
    },
  };
}
