/**
 * Knows a script that does nothing but call `$KITTYCLAW_API_URL`. A permission rule cannot say that: its wildcard would
 * also match a second address, a file to write or a file to send. So this lists what may appear, and refuses the rest.
 */
import { type Command, parse, type Word } from "unbash";

const fromEnvironment = String.raw`\$KITTYCLAW_API_URL|\$\{KITTYCLAW_API_URL(:-http://localhost:5230)?\}`;
const runVariable = "(KITTYCLAW_TICKET_ID|KITTYCLAW_PROJECT_SLUG|CLAUDE_AGENT)";
const path = String.raw`/api/([\w/?&=%+"-]|\$${runVariable}\b|\$\{${runVariable}\})*`;

const shorthand = new RegExp(`^api="?(${fromEnvironment})"?$`);
const address = new RegExp(`^"?(${fromEnvironment})"?${path}$`);
const shortAddress = new RegExp(String.raw`^"?(\$api|\$\{api\})"?${path}$`);
/** A word that the shell passes on as it stands. */
const literal = /^('[^']*'|"([^"$`\\]|\\.)*"|[\w/:-])+$/s;

const switches = /^(-[sSfi]+|--(silent|show-error|fail|fail-with-body|include))$/;
/** Each option with the values that it may have. A leading @ would name a file. */
const options: [RegExp, RegExp][] = [
  [/^(-X|--request)$/, /^(GET|POST|PATCH)$/],
  [/^(-H|--header)$/, /^(content-type|accept):[\w /;=-]*$/i],
  [/^(-d|--data|--data-raw|--data-binary|--json)$/, /^\s*\{/],
  [/^(-w|--write-out)$/, /^([\w :=\\\n]|%\{http_code\})*$/],
];

export function isPlainCurl(script: string): boolean {
  const { commands, errors } = parse(script);
  let hasShorthand = false;
  for (const { command, background } of commands) {
    if (command.type !== "Command" || background || command.redirects.length > 0) return false;
    if (command.name === undefined && command.prefix.length === 1 && shorthand.test(textOf(script, command))) {
      hasShorthand = true;
    } else if (!callsOnlyTheRelay(command, hasShorthand ? [address, shortAddress] : [address])) return false;
  }
  return commands.length > 0 && !errors?.length;
}

const textOf = (script: string, { pos, end }: Command) => script.slice(pos, end);

function callsOnlyTheRelay({ name, prefix, args }: Command, addresses: RegExp[]): boolean {
  if (name?.text !== "curl" || prefix.length > 0) return false;
  const words = args.values();
  for (const { text } of words) {
    if (switches.test(text) || addresses.some((each) => each.test(text))) continue;
    const [, allowed] = options.find(([option]) => option.test(text)) ?? [];
    const given = words.next().value as Word | undefined;
    if (!given || !literal.test(given.text) || !allowed?.test(given.value)) return false;
  }
  return true;
}
