import type { Environment } from "./host/environment.ts";
import type { Setting } from "./settings.ts";

const MASK = "[masked]";
/** Shorter values are ports, flags and everyday words, and masking them would make a transcript unreadable. */
const MIN_SECRET_CHARS = 6;

const secretName =
  /(KEY|TOKEN|SECRET|PASS(WORD|WD|PHRASE)|CREDENTIAL|AUTHORIZATION|COOKIE|SALT|MNEMONIC|WEBHOOK)S?_|_(PASS|PWD?|PIN|HEADERS)_|_AUTH_$/i;
/** What stands in for a password in development. It protects nothing, and it is all over a transcript. */
const placeholder =
  /^(postgres(ql)?|mariadb|mongodb|rabbitmq|minioadmin|localhost|development|production|password|secret|example|changeme|default|testing)$/i;
/** A word, perhaps in camel case or with a number after it; a number; or something as short as k8s. */
const plainPart = /^((\p{Lu}?\p{Ll}{2,15}(\p{Lu}\p{Ll}{2,15})*|\p{Lu}{2,15})\d{0,4}|\d{0,8}|\w{1,3})$/u;
const urlPassword = /(?<=:\/\/[^\s/:@]{0,100}:)[^\s/@]{1,500}(?=@)/g;
const secretShapes = [
  /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|sk-ant-|sk-proj-|[rs]k_live_|xox[abprs]-)(?=[\w-]{0,60}\d)[\w-]{20,}/g,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]{0,10000}?-----END [A-Z ]*PRIVATE KEY-----/g,
  urlPassword,
];

/** The same for DB_PASSWORD, db-password and dbPassword. */
const isSecretName = (name: string) =>
  secretName.test(`_${name.replace(/(?<=[a-z])(?=[A-Z])/g, "_")}_`.replace(/[\W_]+/g, "_"));

/** Such as development, us-east-1 or http://localhost:3000/api. */
const isPlain = (value: string) => value.split(/[\s._:/@,~[\]-]/).every((part) => plainPart.test(part));

function secretsIn([name, value]: Setting): string[] {
  const whole = isSecretName(name) || !isPlain(value) ? [value] : [];
  return [...whole, ...(value.match(urlPassword) ?? [])].filter((secret) => !placeholder.test(secret));
}

export interface Secrets {
  add(values: Iterable<string>): void;
  /** Adds the values that may be secret, going by their name or their look. */
  addSettings(settings: Setting[]): void;
  mask(text: string): string;
}

/** Starts with the variables whose names say that they are secret. */
export function createSecrets(env: Environment): Secrets {
  let known: string[] = [];

  function add(values: Iterable<string>) {
    const lines = [...values].flatMap((value) => value.split(/[\r\n]/)).map((line) => line.trim());
    const spellings = lines
      .filter((line) => line.length >= MIN_SECRET_CHARS)
      .flatMap((line) => [line, JSON.stringify(line).slice(1, -1), encodeURIComponent(line.toWellFormed())]);
    // Longest first, or a secret that contains another would be left half readable.
    known = [...new Set([...known, ...spellings])].sort((a, b) => b.length - a.length);
  }

  const addSettings = (settings: Setting[]) => add(settings.flatMap(secretsIn));

  const variables = Object.entries(env).map(([name, value = ""]): Setting => [name, value]);
  // The shell's PWD is a folder.
  addSettings(variables.filter(([name]) => name !== "PWD" && isSecretName(name)));
  return {
    add,
    addSettings,
    mask: (text) => [...known, ...secretShapes].reduce<string>((rest, secret) => rest.replaceAll(secret, MASK), text),
  };
}
