import { type Command, Option } from "commander";
import { PersonRole } from "../../protocol/actors.ts";
import { slug } from "../../protocol/fields.ts";
import { limits } from "../../protocol/limits.ts";
import { collect, connected, examples, parseWith } from "../options.ts";

const work = () => import("../people.ts");

export function addPeopleCommands(program: Command): void {
  const people = program
    .command("people")
    .description("see, invite and remove the people who can sign in")
    .addHelpText("after", examples("signalbox people list", "signalbox people invite designer --role viewer"));

  connected(people.command("list"))
    .description("list people with their roles and boards, and for an admin the open invitations")
    .addHelpText("after", examples("signalbox people list", "signalbox people list --json | jq -r '.items[].name'"))
    .action(async (flags) => (await work()).listPeople(flags));

  connected(people.command("invite"))
    .description(`print a link that adds a person, once, within ${limits.invitationDays} days`)
    .argument("<name>", "as in an @mention", parseWith(slug))
    .addOption(new Option("--role <role>", "what they may do").choices(PersonRole.options).default("editor"))
    .option("--board <slug>", "a board that they may see; repeat it for more (default: every board)", collect)
    .option("--email <address>", "by which Cloudflare Access knows them; nothing is sent there")
    .option("--display-name <text>", "how they are shown")
    .addOption(
      new Option("--resend", "replace the link of their open invitation").conflicts([
        "role",
        "board",
        "email",
        "displayName",
      ]),
    )
    .addHelpText(
      "after",
      examples(
        "signalbox people invite designer --role viewer --board shop --board docs",
        "signalbox people invite designer --resend",
      ),
    )
    .action(async (name, flags) => (await work()).invite(name, flags));

  connected(people.command("remove"))
    .description("remove a person, saying what became of the tokens that they made, or revoke their invitation")
    .argument("<name>", "the person", parseWith(slug))
    .addHelpText("after", examples("signalbox people remove designer"))
    .action(async (name, flags) => (await work()).remove(name, flags));
}
