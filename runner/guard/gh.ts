/** `gh` gains commands all the time, so the harmless ones are listed and the rest is refused. */
import { readOptions } from "./options.ts";
import { UNKNOWN } from "./shell.ts";

const harmless =
  /^((help|version|status|search)( .*)?|\w*|\w+ (view|list|ls|status|diff|checks|watch|download)|repo clone)$/;
const fields = ["-f", "-F", "--field", "--raw-field", "--input"];
const valued = ["-R", "--repo", "-X", "--method", "-H", "--header", "-q", "--jq", "-t", "--template", ...fields];

export function whyGhRefused(args: string[]): string | null {
  const { operands, has, valuesOf } = readOptions(args, valued);
  const command = operands.slice(0, 2).join(" ");
  const method = valuesOf("-X", "--method").at(-1) ?? (has(...fields) ? "POST" : "GET");
  const isQuery = () => !has("--input") && !valuesOf(...fields).some(mayMutate);
  const reads = () => (command === "api graphql" ? isQuery() : method.toUpperCase() === "GET");
  if (operands[0] === "api" ? reads() : harmless.test(command)) return null;
  return "This `gh` command may say or change something on GitHub in a person's name. You may only read there. Comment on your ticket instead: Signalbox passes that on to its issue, and opens and merges pull requests. Ask for anything else in your report.";
}

const mayMutate = (field: string) =>
  field.startsWith("query=") && (/\bmutation\b|^query=@/.test(field) || field.includes(UNKNOWN));
