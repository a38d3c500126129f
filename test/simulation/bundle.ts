import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { build, type Plugin } from "esbuild";
import { root } from "../../scripts/tools.ts";

/** A change to one production file, made as it is loaded. */
export interface Mutation {
  file: string;
  from: string;
  to: string;
}

/** The simulation and the product as one script for Node, built from the sources as the Worker is. */
export async function bundle(outfile: string, mutation?: Mutation): Promise<void> {
  await build({
    ...{ outfile, bundle: true, platform: "node", format: "esm", target: "node22", logLevel: "silent" },
    entryPoints: [join(import.meta.dirname, "thread.ts")],
    loader: { ".sql": "text" },
    mainFields: ["module", "main"],
    alias: { "cloudflare:workers": join(import.meta.dirname, "platform/cloudflare-workers.ts") },
    banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
    plugins: mutation ? [mutate(mutation)] : [],
  });
}

function mutate({ file, from, to }: Mutation): Plugin {
  return {
    name: "mutation",
    setup({ onLoad, onEnd }) {
      let places = 0;
      onLoad({ filter: /\.ts$/ }, async ({ path }) => {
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
