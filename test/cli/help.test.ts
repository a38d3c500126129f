import { readFileSync } from "node:fs";
import type { Command } from "commander";
import { expect, test } from "vitest";
import { createProgram } from "../../cli/main.ts";

const leavesOf = (command: Command): Command[] =>
  command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command];
const pathOf = (command: Command): string => `${command.parent ? `${pathOf(command.parent)} ` : ""}${command.name()}`;

test.for(leavesOf(createProgram()).map((command) => [pathOf(command), command] as const))(
  "%s has --json, and examples that use its own flags",
  ([path, command]) => {
    let help = "";
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help).toContain("--json");

    const examples = help.split("\nExamples:\n")[1]?.split("\n\n")[0] ?? "";
    expect(examples).toContain(path);
    const calls = examples.split("\n").flatMap(
      (line) =>
        line
          .replace(/"[^"]*"/g, "")
          .split(path)[1]
          ?.split(/ (?:\||&&|--|>|#) /)[0] ?? [],
    );
    const known = command.options.flatMap(({ long, short }) => [long, short]);
    expect(known).toEqual(expect.arrayContaining(calls.flatMap((call) => call.match(/(?<= )--?[a-z][\w-]*/g) ?? [])));
  },
);

test("the table of commands in docs/cli.md has them all", () => {
  const [table] = readFileSync("docs/cli.md", "utf8").split("\n## ");
  const names = createProgram().commands.map((command) => command.name());
  expect(names.filter((name) => !table.includes(`\`${name}\``))).toEqual([]);
});
