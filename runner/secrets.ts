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
const tokenShapes = [
  // A GitHub App's token may be its id and a JWT, whose dots would end the next shape early.
  /\bghs_\d+_[\w-]+\.[\w-]+\.[\w-]+/g,
  /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|sk-ant-|sk-proj-|[rs]k_live_|xox[abprs]-)(?=[\w-]{0,60}\d)[\w-]{20,}/g,
  // Our own, since a runner may be given a new one in the middle of a run.
  /\bsbt_[0-9a-f]+_[0-9a-f]{64}\b/g,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
];
const secretShapes = [
  ...tokenShapes,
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

/** Captures a line from well inside: the heading is in any program that reads keys, and all keys of a kind start alike. */
const privateKeyData = /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[\s\S]{0,200}?(?:([A-Za-z0-9+/]{60,})\W{0,40}){1,4}/g;
const sampleToken = /EXAMPLE|(.)\1{7}/i;

export interface Sighting {
  value: string;
  lineIndex: number;
  /** `given` is the value of a setting; the others are known by their shape. */
  kind: "given" | "token" | "private-key";
}

/** The secrets in code. A false alarm here stops work, so this asks for more than masking does. */
export function findSecrets(text: string, settings: Setting[]): Sighting[] {
  const lines = text.split("\n");
  const given = [...new Set(settings.flatMap(unmistakableIn))].flatMap((value) =>
    lines.flatMap((line, lineIndex) => (line.includes(value) ? { value, lineIndex, kind: "given" as const } : [])),
  );
  const shaped = (kind: Sighting["kind"], shape: RegExp) =>
    Array.from(text.matchAll(shape), ({ 0: whole, 1: value = whole, index }) => ({
      value,
      kind,
      lineIndex: text.slice(0, index).split("\n").length - 1,
    }));
  const tokens = tokenShapes.flatMap((shape) => shaped("token", shape));
  const realTokens = tokens.filter(({ value }) => !isPlain(value) && !sampleToken.test(value));
  return [...given, ...realTokens, ...shaped("private-key", privateKeyData)];
}

/** Short values and words turn up in code by chance, unless their name leaves no doubt. */
function unmistakableIn([name, value]: Setting): string[] {
  if (/PUBLIC|PUBLISHABLE/i.test(name)) return [];
  const isNamed = /(SECRET|PASS(WORD|WD|PHRASE)?|TOKEN|(API|SECRET|PRIVATE)[_-]?KEY)\W*$/i.test(name);
  const isAddress = value.includes("://") && !isSecretName(name);
  const minChars = isNamed || isAddress ? 8 : 16;
  return (isAddress ? (value.match(urlPassword) ?? []) : secretsIn([name, value]))
    .flatMap((secret) => secret.split("\n"))
    .filter((line) => !line.startsWith("-----"))
    .filter((line) => (isPlain(line) ? isNamed && line.length >= 12 : line.length >= minChars));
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
