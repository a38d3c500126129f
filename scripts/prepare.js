// npm's `prepare`, the one script that it runs for an install from git. It also runs for `npm pack` and `npm link`.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { requireSupportedNode } from "../cli/launcher.js";

const { env } = process;
const isGlobal = env.npm_config_global === "true" || env.npm_config_location === "global";

if (env._PACOTE_NO_PREPARE_ && isGlobal && env.npm_config_install_links !== "true") {
  // `npm install --global <git URL>` has just linked to a clone that it is about to delete, and would report success:
  // https://github.com/npm/cli/issues/3692
  rmSync(join(String(env.npm_config_global_prefix), "lib/node_modules", String(env.npm_package_name)), { force: true });
  execFileSync(process.execPath, [String(env.npm_execpath), "install", "--install-links", "."], { stdio: "inherit" });
} else if (env.npm_package_resolved) {
  // Not for a plain `npm install` in a clone, then, where each script builds what it needs.
  await requireSupportedNode();
  // The install below is an ordinary one in this folder, whatever npm was asked for, and must not come back here.
  for (const name of ["package_resolved", "config_global", "config_location", "config_dry_run"])
    delete env[`npm_${name}`];
  const { build, install } = await import("./build.ts");
  await install();
  await build();
}
