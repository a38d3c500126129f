import { type Command, Option } from "commander";
import { TokenRole } from "../../protocol/actors.ts";
import { name } from "../../protocol/fields.ts";
import { boardOption, collect, connected, examples, parseWith } from "../options.ts";

const load = () => import("../tokens/tokens.ts");

export function addTokenCommands(program: Command): void {
  const token = program
    .command("token")
    .alias("tokens")
    .description("list, make, revoke and rotate tokens, as an admin");

  connected(token.command("list"))
    .description("list the tokens, with their last use")
    .addOption(boardOption("only those of this board"))
    .addHelpText("after", examples("signalbox token list", "signalbox token list --board shop --json"))
    .action(async (flags) => (await load()).list(flags));

  connected(token.command("create"))
    .description("make a token and print it, once")
    .argument("<name>", "what it is for", parseWith(name))
    .addOption(new Option("--role <role>", "what it may do").choices(TokenRole.options).makeOptionMandatory())
    .addOption(boardOption("the one board that it is good for; a runner's needs one"))
    .addHelpText(
      "after",
      examples(
        'signalbox token create "Nightly backup" --role ingest',
        "signalbox token create ci --role runner --board shop > token.txt",
      ),
    )
    .action(async (name, flags) => (await load()).create(name, flags));

  connected(token.command("revoke"))
    .description("end a token at once")
    .argument("<token>", "its id, or its name if no other has it")
    .addHelpText(
      "after",
      examples("signalbox token revoke 3f9c2a71b0de4c5d8e6f", 'signalbox token revoke "Nightly backup"'),
    )
    .action(async (which, flags) => (await load()).revoke(which, flags));

  connected(token.command("rotate"))
    .description("replace the token that init saved for a runner, which goes on without losing a run")
    .option("--repo <dir>", "the repository (default: this folder); repeatable", collect)
    .addOption(new Option("--all", "every repository that is attached on this machine").conflicts("repo"))
    .addHelpText("after", examples("signalbox token rotate", "signalbox token rotate --all"))
    .action(async (flags) => (await import("../tokens/rotate.ts")).rotate(flags));
}
