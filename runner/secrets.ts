import { parseEnv } from "node:util";
import type { Environment } from "./host/environment.ts";

const MASK = "[masked]";
/** Shorter values are ports, flags and everyday words, and masking them would make a transcript unreadable. */
const MIN_SECRET_CHARS = 6;

const secretName = /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|HEADERS)(_|$)/i;
const secretShapes = [
  /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|sk-ant-|sk-proj-|[rs]k_live_|xox[abprs]-)(?=[\w-]{0,60}\d)[\w-]{20,}/g,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]{0,10000}?-----END [A-Z ]*PRIVATE KEY-----/g,
  /(?<=:\/\/[^\s/:@]{0,100}:)[^\s/@]{1,500}(?=@)/g,
];

export interface Secrets {
  add(values: Iterable<string>): void;
  mask(text: string): string;
}

/** Starts with the variables whose names say that they are secret. */
export function createSecrets(env: Environment): Secrets {
  let known: string[] = [];

  function add(values: Iterable<string>) {
    const lines = [...values].flatMap((value) => value.split("\n")).map((line) => line.trim());
    const spellings = lines
      .filter((line) => line.length >= MIN_SECRET_CHARS)
      .flatMap((line) => [line, JSON.stringify(line).slice(1, -1), encodeURIComponent(line.toWellFormed())]);
    // Longest first, or a secret that contains another would be left half readable.
    known = [...new Set([...known, ...spellings])].sort((a, b) => b.length - a.length);
  }

  add(Object.entries(env).flatMap(([name, value]) => (value && secretName.test(name) ? [value] : [])));
  return {
    add,
    mask: (text) => [...known, ...secretShapes].reduce<string>((rest, secret) => rest.replaceAll(secret, MASK), text),
  };
}

/** The values in a settings file, whether it is dotenv, JSON, YAML, INI or a bare key. */
export function valuesIn(content: string): string[] {
  const lines = content.split("\n").filter((line) => !/^\s*[#;]/.test(line));
  const assigned = lines.map((line) => line.replace(/^[^=:]*[=:](?![=\s]*$)|^.*:\s*$|^\w{1,40}=\s*$/, ""));
  const quoted = [...lines.join("\n").matchAll(/"((?:[^"\\\n]|\\.)*)"(\s*:)?/g)].filter(([, , isKey]) => !isKey);
  return [
    ...Object.values(parseEnv(content)),
    ...assigned.map((value) => value.replace(/^[\s"']+|[\s"',]+$/g, "")),
    ...quoted.flatMap(([, value]) => value?.split("\\n")),
  ].filter((value) => value !== undefined);
}
