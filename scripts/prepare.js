// npm's `prepare`, the one script that it runs for an install from git. It also runs for `npm pack` and `npm link`.
import { fail, requireSupportedNode } from "../cli/launcher.js";

const { env } = process;
const isFromGit = Boolean(env._PACOTE_NO_PREPARE_);
const isGlobal = env.npm_config_global === "true" || env.npm_config_location === "global";

// npm would report success and leave a link to a clone that it has deleted: https://github.com/npm/cli/issues/3692
if (isFromGit && isGlobal) {
  fail(
    "npm cannot install a package that has a build step globally from git. Use two commands:\n" +
      "  npm pack <the git URL>\n" +
      `  npm install --global ./signalbox-${env.npm_package_version}.tgz`,
  );
}

// Not for a plain `npm install` in a clone, where each script builds what it needs.
if (env.npm_package_resolved) {
  await requireSupportedNode();
  // The install below is an ordinary one in this folder, whatever npm was asked for, and must not come back here.
  for (const name of ["package_resolved", "config_global", "config_location", "config_dry_run"]) {
    delete env[`npm_${name}`];
  }
  const { build, install } = await import("./build.ts");
  await install();
  await build();
}
