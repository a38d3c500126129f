import { resolve } from "node:path";
import { styleText } from "node:util";
import { Command, InvalidArgumentError, Option } from "commander";
import * as z from "zod";
import manifest from "../package.json" with { type: "json" };
import { name, slug } from "../protocol/fields.ts";
import { doctor, skippableChecks } from "./doctor/doctor.ts";
import { explain } from "./explain.ts";
import { init } from "./init/init.ts";
import { runner } from "./runner.ts";
import { serve } from "./serve/serve.ts";
import { signIn } from "./sign-in.ts";
import { printable } from "./terminal.ts";

const DEFAULT_PORT = 7446;

const parseWith =
  <Value>(schema: z.ZodType<Value>) =>
  (typed: string) => {
    const { data, error } = schema.safeParse(typed);
    if (error) throw new InvalidArgumentError(`${error.issues[0]?.message}.`);
    return data;
  };
const wholeNumber = (min: number, max: number) => {
  const error = `Use a whole number from ${min} to ${max}`;
  return parseWith(
    z.string().regex(/^\d+$/, error).transform(Number).pipe(z.int(error).min(min, error).max(max, error)),
  );
};
const collect = (value: string, earlier: string[] = []) => [...earlier, value];
const examples = (...lines: string[]) => `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;

const repoOption = () => new Option("--repo <dir>", "the repository").default(".", "this folder");
const boardOption = (text: string) => new Option("--board <slug>", text).argParser(parseWith(slug));
const dataOption = (text: string) => new Option("--data <dir>", `${text} (default: ~/.signalbox/data)`);
// Agents run in their worktrees, where a relative path would mean something else.
const claudeOption = () =>
  new Option("--claude <path>", "the Claude Code CLI")
    .default("claude", "`claude` on PATH")
    .argParser((path) => (path.includes("/") ? resolve(path) : path));

function createProgram(): Command {
  const program = new Command("signalbox")
    .description(manifest.description)
    .version(manifest.version)
    .showHelpAfterError("Add --help to see the options.")
    .addHelpText(
      "after",
      `${examples(
        "signalbox serve     # in one terminal",
        "signalbox init      # in a repository, once",
        "signalbox runner    # then assign a ticket to programmer and move it to Todo",
      )}

Environment:
  SIGNALBOX_URL, SIGNALBOX_TOKEN  a control plane and a token for it, in place of what init saved
  SIGNALBOX_ADMIN_TOKEN           the admin secret of serve, in place of the one in its data folder
  SIGNALBOX_HOME                  where data, tokens and worktrees are kept (default: ~/.signalbox)`,
    );

  program
    .command("serve")
    .description("run the control plane and its dashboard on this machine")
    .option("--port <number>", "the port on 127.0.0.1; 0 takes a free one", wholeNumber(0, 65_535), DEFAULT_PORT)
    .addOption(dataOption("where boards and the admin secret are kept"))
    .option("--repo <dir>", "also run a runner for this repository, making its board if need be; repeatable", collect)
    .addOption(claudeOption())
    .addHelpText("after", examples("signalbox serve", "signalbox serve --repo ~/code/shop --port 8080"))
    .action(serve);

  program
    .command("init")
    .description("attach a repository to a board, and write .agents/ for it")
    .addOption(repoOption())
    .addOption(boardOption("the board to use, made if need be (default: the repository's own, or a new one)"))
    .addOption(dataOption("the data folder of the running serve"))
    .option("-y, --yes", "take the default answer to every question")
    .option("--setup <command>", 'what makes a fresh worktree build, in place of the proposal; "" for nothing')
    .option("--check <command>", "a command that must pass, in place of the proposal; repeatable", collect)
    .option("--copy <file>", "an ignored file that worktrees need, in place of the proposal; repeatable", collect)
    .option("--allow-domain <domain>", "a domain that agents may reach, in place of the proposal; repeatable", collect)
    .option("--subscription", "lift the daily dollar limit and run one job at a time, whatever Claude's login is")
    .option("--no-subscription", "leave the board's limits as they are")
    .option("--no-commit", "leave .agents/ uncommitted")
    .option("--no-push", "commit .agents/, but do not push it")
    .addOption(claudeOption())
    .addHelpText(
      "after",
      examples(
        "signalbox init",
        'signalbox init --yes --setup "make deps" --check "make test" --no-push',
        "SIGNALBOX_URL=https://signalbox.example.com SIGNALBOX_TOKEN=<admin token> signalbox init",
      ),
    )
    .action(init);

  program
    .command("doctor")
    .description("try everything that a runner needs, for real; makes one small model call")
    .addOption(repoOption())
    .addOption(boardOption("the board (default: the token's)"))
    .addOption(claudeOption())
    .addOption(new Option("--skip <check...>", "leave checks out").choices(skippableChecks))
    .addHelpText("after", examples("signalbox doctor", "signalbox doctor --skip login checks"))
    .action(doctor);

  program
    .command("runner")
    .description("take jobs from a board and carry them out with Claude Code")
    .addOption(repoOption())
    .addOption(boardOption("the board (default: the token's)"))
    .option("--state <dir>", "where its clone and worktrees are kept (default: under ~/.signalbox/runners)")
    .addOption(claudeOption())
    .option("--name <name>", "what the dashboard calls it (default: this machine's name and a suffix)", parseWith(name))
    .option("--slots <number>", "how many jobs it takes at once (default: 2)", wholeNumber(1, 64))
    .addHelpText(
      "after",
      examples(
        "signalbox runner",
        "signalbox runner --repo ~/code/shop --name night-shift --slots 4",
        "SIGNALBOX_URL=https://signalbox.example.com SIGNALBOX_TOKEN=<runner token> signalbox runner",
      ),
    )
    .action(runner);

  program
    .command("sign-in")
    .description("print a one-time link to the dashboard, and its QR code")
    .addOption(dataOption("the data folder of the running serve"))
    .option("--person <name>", "whom it signs in (default: you)", parseWith(slug))
    .addHelpText("after", examples("signalbox sign-in", 'xdg-open "$(signalbox sign-in)"'))
    .action(signIn);

  return program;
}

export async function main(args: string[]): Promise<void> {
  try {
    await createProgram().parseAsync(args, { from: "user" });
  } catch (error) {
    console.error(`${styleText("red", "error:", { stream: process.stderr })} ${printable(explain(error))}`);
    process.exitCode = 1;
  }
}
