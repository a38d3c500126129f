/**
 * Cuts `description.json` from GitHub's description, whose package is 400 MB. To renew it, or after the stand-in has learnt an
 * operation: `npm pack @octokit/openapi`, unpack that, and run this file on `generated/api.github.com.json`.
 */
import { readFileSync, writeFileSync } from "node:fs";

const whole = JSON.parse(readFileSync(process.argv[2], "utf8"));
const standIn = ["operations.ts", "issues.ts"]
  .map((file) => readFileSync(new URL(file, import.meta.url), "utf8"))
  .join();
const prose = new Set(["description", "summary", "title", "example", "examples", "externalDocs"]);
const components = {};

/** Without the prose, though a field may have one of its names. Takes along what it refers to. */
function cut(node, parentKey = "") {
  if (Array.isArray(node)) return node.map((item) => cut(item));
  if (typeof node !== "object" || node === null) return node;
  if (node.$ref) {
    const [section, name] = node.$ref.split("/").slice(2);
    components[section] ??= {};
    if (!(name in components[section])) {
      components[section][name] = null;
      components[section][name] = cut(whole.components[section][name]);
    }
  }
  const kept = Object.entries(node).filter(
    ([key]) => parentKey === "properties" || !(prose.has(key) || key.startsWith("x-")),
  );
  return Object.fromEntries(kept.map(([key, value]) => [key, cut(value, parentKey === "properties" ? "" : key)]));
}

const paths = {};
for (const [path, methods] of Object.entries(whole.paths)) {
  for (const [method, operation] of Object.entries(methods)) {
    if (standIn.includes(`"${operation.operationId}"`)) paths[path] = { ...paths[path], [method]: cut(operation) };
  }
}

const credit = `An excerpt of github/rest-api-description, by way of @octokit/openapi ${whole.info.version}. Copyright GitHub, MIT licence.`;
writeFileSync(new URL("description.json", import.meta.url), `${JSON.stringify({ credit, paths, components })}\n`);
