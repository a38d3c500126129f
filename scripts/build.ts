import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fail } from "../cli/launcher.js";
import { makeIfStale } from "./freshness.ts";
import { root, runTool } from "./tools.ts";

/** Each part is built from its sources into `dist/<part>`. The tools are imported late: they may be newly installed. */
const parts = {
  dashboard: {
    sources: ["dashboard/**"],
    make: () => runTool("vite", ["build", "dashboard", "--logLevel", "warn"]),
  },
  worker: {
    sources: ["{worker,durable-objects,directory,migrations}/**", "wrangler.toml"],
    async make() {
      // wrangler wants the assets' folder even though it bundles none of them.
      mkdirSync(join(root, "dist/dashboard"), { recursive: true });
      await runTool("wrangler", ["deploy", "--dry-run", "--outdir", "dist/worker"], { WRANGLER_LOG: "warn" });
      const { writeManifest } = await import("./manifest.ts");
      writeManifest(join(root, "wrangler.toml"), join(root, "dist/worker"));
    },
  },
  cli: {
    sources: ["{cli,runner}/**"],
    async make() {
      const esbuild = await import("esbuild");
      await esbuild.build({
        absWorkingDir: root,
        entryPoints: {
          main: "cli/main.ts",
          host: "cli/serve/host.ts",
          "guard-hook": "runner/guard/guard-hook.ts",
          "curl-hook": "runner/kittyclaw/curl-hook.ts",
        },
        outdir: "dist/cli",
        bundle: true,
        splitting: true,
        // These two find files of their own beside them. The rest, as hundreds of modules, would cost time and memory.
        external: ["miniflare", "playwright-core"],
        minifyWhitespace: true,
        lineLimit: 200,
        mainFields: ["module", "main"],
        banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
        platform: "node",
        format: "esm",
        target: "node22",
      });
      await esbuild.stop();
    },
  },
};

const sharedSources = ["protocol/**", "scripts/**", "package.json", "package-lock.json", "tsconfig.base.json"];

export function install(): Promise<void> {
  return makeIfStale(root, {
    inputs: ["package-lock.json"],
    output: "node_modules",
    record: "node_modules/.signalbox-inputs",
    make() {
      console.error("Installing dependencies");
      // Unlike `npm ci`, this keeps what is there, and adds what an install under an older Node left out.
      return runTool("npm", ["install", "--no-save", "--include=dev", "--no-audit", "--no-fund", "--loglevel=error"]);
    },
  });
}

/** Builds the named parts, or all of them, where they are out of date. */
export async function build(names: string[] = []): Promise<void> {
  const unknown = names.find((name) => !Object.hasOwn(parts, name));
  if (unknown) fail(`There is no part "${unknown}" to build. Choose from: ${Object.keys(parts).join(", ")}.`);

  for (const [name, part] of Object.entries(parts)) {
    if (names.length > 0 && !names.includes(name)) continue;
    await makeIfStale(root, {
      inputs: [...part.sources, ...sharedSources],
      output: `dist/${name}`,
      record: `dist/.inputs/${name}`,
      make() {
        console.error(`Building dist/${name}`);
        rmSync(join(root, "dist", name), { recursive: true, force: true });
        return part.make();
      },
    });
  }
}
