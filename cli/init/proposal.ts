import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { listFiles } from "./checkout.ts";

/** The part of `.agents/signalbox.json` that can be told from a repository's files. */
export interface Proposal {
  setup?: string;
  checks: string[];
  copy: string[];
  allowedDomains: string[];
}

/** The text of a file at the repository's root, if git tracks it: a worktree has no others. */
type ReadTracked = (name: string) => string | undefined;
type Toolchain = (read: ReadTracked) => Omit<Proposal, "copy"> | undefined;

const PackageJson = z.object({ scripts: z.record(z.string(), z.string()).default({}) });

const nodeInstallers = [
  { marker: "pnpm-lock.yaml", tool: "pnpm", setup: "pnpm install --frozen-lockfile" },
  { marker: ".yarnrc.yml", tool: "yarn", setup: "yarn install --immutable" },
  { marker: "yarn.lock", tool: "yarn", setup: "yarn install --frozen-lockfile" },
  { marker: "bun.lock", tool: "bun", setup: "bun install --frozen-lockfile" },
  { marker: "bun.lockb", tool: "bun", setup: "bun install --frozen-lockfile" },
  { marker: "package-lock.json", tool: "npm", setup: "npm ci" },
  { marker: "package.json", tool: "npm", setup: "npm install --no-package-lock" },
];

const node: Toolchain = (read) => {
  const installer = nodeInstallers.find(({ marker }) => read(marker) !== undefined);
  if (!installer) return undefined;
  const scripts = PackageJson.safeParse(parse(read("package.json") ?? "{}")).data?.scripts ?? {};
  const isReal = (name: string) => scripts[name] && !scripts[name].includes("no test specified");
  const checks = ["lint", "typecheck", "test"].filter(isReal);
  const registries = read(".npmrc")?.matchAll(
    /^\s*(?:@[\w.-]+:)?registry\s*=\s*"?https?:\/\/(?:[^/@\s]*@)?([\w.-]+)/gm,
  );
  return {
    setup: installer.setup,
    checks: (checks.length > 0 ? checks : ["build"].filter(isReal)).map((name) =>
      // `bun test` is Bun's own test runner, not the script.
      name === "test" && installer.tool !== "bun" ? `${installer.tool} test` : `${installer.tool} run ${name}`,
    ),
    allowedDomains: [
      "registry.npmjs.org",
      ...(installer.tool === "yarn" ? ["registry.yarnpkg.com"] : []),
      ...Array.from(registries ?? [], ([, host]) => String(host)),
    ],
  };
};

// The environment ignores itself, as uv's does, so that it is never committed with an agent's work.
const venv = "python3 -m venv .venv && echo '*' > .venv/.gitignore && .venv/bin/pip install";
const pythonInstallers = [
  { marker: "uv.lock", setup: "uv sync --frozen", prefix: "uv run " },
  { marker: "poetry.lock", setup: "poetry install", prefix: "poetry run " },
  { marker: "requirements-dev.txt", setup: `${venv} -r requirements-dev.txt`, prefix: ".venv/bin/" },
  { marker: "requirements.txt", setup: `${venv} -r requirements.txt`, prefix: ".venv/bin/" },
  { marker: "pyproject.toml", setup: `${venv} -e .`, prefix: ".venv/bin/" },
];

const python: Toolchain = (read) => {
  const installer = pythonInstallers.find(({ marker }) => read(marker) !== undefined);
  return (
    installer && {
      setup: installer.setup,
      checks: read(installer.marker)?.includes("pytest") ? [`${installer.prefix}pytest`] : [],
      allowedDomains: ["pypi.org", "files.pythonhosted.org"],
    }
  );
};

const knownBy =
  (marker: string, setup: string | undefined, checks: string[], allowedDomains: string[]): Toolchain =>
  (read) =>
    read(marker) === undefined ? undefined : { setup, checks, allowedDomains };

const toolchains = [
  node,
  python,
  knownBy("Cargo.toml", "cargo fetch", ["cargo test"], ["index.crates.io", "static.crates.io"]),
  knownBy("go.mod", "go mod download", ["go vet ./...", "go test ./..."], ["proxy.golang.org", "sum.golang.org"]),
  // In the sandbox, Bundler, Maven and Gradle cannot write where they would by themselves.
  knownBy(
    "Gemfile",
    "bundle config set --local path vendor/bundle && bundle install",
    [],
    ["rubygems.org", "index.rubygems.org"],
  ),
  knownBy(".rspec", undefined, ["bundle exec rspec"], []),
  knownBy("composer.json", "composer install", [], ["repo.packagist.org", "api.github.com", "codeload.github.com"]),
  knownBy(
    "pom.xml",
    undefined,
    ['mvn --batch-mode -Dmaven.repo.local="$XDG_CACHE_HOME/m2" verify'],
    ["repo.maven.apache.org"],
  ),
  knownBy(
    "gradlew",
    undefined,
    ['./gradlew --gradle-user-home "$XDG_CACHE_HOME/gradle" check'],
    ["repo.maven.apache.org", "plugins.gradle.org", "services.gradle.org"],
  ),
];

/** Settings for development. Those for a live system are not an agent's to have unless a person lists them. */
const isLocalSettings = (name: string) => /^(\.env|\.dev\.vars)(\.|$)/.test(name) && !/prod|stag|live/i.test(name);

export async function propose(root: string): Promise<Proposal> {
  const tracked = new Set(await listFiles(root, ":(glob)*"));
  const read: ReadTracked = (name) =>
    tracked.has(name) && existsSync(join(root, name))
      ? new TextDecoder().decode(readFileSync(join(root, name)))
      : undefined;
  const found = toolchains.flatMap((toolchain) => toolchain(read) ?? []);
  const checks = found.flatMap((each) => each.checks);
  const ignored = await listFiles(root, "--others", "--ignored", "--exclude-standard", "--directory");

  return {
    setup: found.flatMap(({ setup }) => setup ?? []).join(" && ") || undefined,
    checks: checks.length === 0 && /^test:/m.test(read("Makefile") ?? "") ? ["make test"] : checks,
    copy: ignored.filter((path) => !path.endsWith("/") && isLocalSettings(basename(path))),
    allowedDomains: [...new Set(found.flatMap((each) => each.allowedDomains))],
  };
}
