import type { Command } from "commander";
import { slug } from "../../protocol/fields.ts";
import { LessonScope, LessonState } from "../../protocol/lessons.ts";
import { choiceOption, collect, examples, limitOption, onBoard, parseWith } from "../options.ts";
import { parseReference } from "../reference.ts";

const load = () => import("../lessons/lessons.ts");
const loadFiles = () => import("../lessons/files.ts");
const agent = parseWith(slug);

const withDetails = (command: Command) =>
  command
    .option("--why <text>", "what went wrong without it")
    .option("--when <text>", "the work that it bears on, in the words that such a ticket would use")
    .option("--always", "give it to every run, relevant or not")
    .option("--no-always", "give it only where it is relevant")
    .option("--agent <name>", "make it this agent's", agent)
    .addOption(choiceOption("--scope <scope>", "make it the board's or the workspace's", LessonScope.options));
const withEdits = (command: Command) => withDetails(command.option("--rule <text>", "new words for the rule"));

export function addLessonCommands(program: Command): void {
  const lesson = program
    .command("lesson")
    .alias("lessons")
    .description("decide what agents learn, and keep it in order");
  const command = (verb: string, description: string, ...samples: string[]) =>
    onBoard(lesson.command(verb))
      .description(description)
      .addHelpText("after", examples(...samples.map((sample) => `signalbox lesson ${verb} ${sample}`.trim())));
  const onLesson = (verb: string, description: string, ...samples: string[]) =>
    command(verb, description, ...samples).argument("<lesson>", "its number, such as 7 or shop/7", parseReference);

  command("list", "list the board's lessons, newest first", "--state proposed", "invoice --agent programmer")
    .argument("[words]", "only lessons that have these")
    .addOption(choiceOption("--state <state>", "only those in this state", LessonState.options))
    .addOption(choiceOption("--scope <scope>", "only those with this scope", LessonScope.options))
    .option("--agent <name>", "only this agent's own", agent)
    .option("--offered", "only those that keep recurring, and are offered for promotion")
    .option("--run <id>", "only those that this run was given")
    .addOption(limitOption())
    .action(async (words, flags) => (await load()).list(words, flags));

  onLesson("show", "show a lesson whole", "7").action(async (which, flags) => (await load()).view(which, flags));

  withDetails(
    command("add", "write a lesson, which is used at once", '"Keep money in whole cents" --when "prices, refunds"'),
  )
    .argument("<rule>", "what to do, in one sentence")
    .action(async (rule, flags) => (await load()).add(rule, flags));

  withEdits(
    onLesson("accept", "accept a proposed lesson, with any edits", "7", '7 --rule "Store dates in UTC" --scope board'),
  ).action(async (which, flags) => (await load()).decide("accepted", which, flags));

  onLesson("reject", "reject a proposed lesson, which is then never asked again", "7").action(async (which, flags) =>
    (await load()).decide("rejected", which, flags),
  );

  withEdits(
    onLesson("edit", "change a lesson's words, or whose it is", '7 --when "invoices"', "7 --scope workspace"),
  ).action(async (which, flags) => (await load()).edit(which, flags));

  onLesson("retire", "stop giving a lesson to agents", "7").action(async (which, flags) =>
    (await load()).setState("retired", which, flags),
  );

  onLesson("restore", "use a retired, rejected or expired lesson", "7").action(async (which, flags) =>
    (await load()).setState("accepted", which, flags),
  );

  onLesson("delete", "forget a lesson, so that it can be proposed or imported again", "7").action(
    async (which, flags) => (await load()).remove(which, flags),
  );

  onLesson(
    "promote",
    "file a ticket that writes a lesson into .agents/, or copy it to other boards",
    "7",
    "7 --to blog --to docs",
  )
    .option("--assignee <member>", "who makes the change (default: improver)", agent)
    .option("--to <board>", "copy it to this board instead; repeatable", (typed, earlier?: string[]) =>
      collect(agent(typed), earlier),
    )
    .option("--decline", "leave it as it is, and stop offering")
    .action(async (which, flags) => (await load()).promote(which, flags));

  command(
    "import",
    "add the lessons of memory.md files and memory/ folders, or of an export",
    "",
    "notes.md --agent reviewer --dry-run",
  )
    .argument("[paths...]", "files or folders (default: .agents in this repository)")
    .option("--agent <name>", "whose they are (default: by each file's folder or title, else the board's)", agent)
    .option("--dry-run", "show what the files hold, and import nothing")
    .action(async (paths, flags) => (await loadFiles()).importFiles(paths, flags));

  command("export", "print the lessons as Markdown that import reads", "> lessons.md")
    .option("--agent <name>", "only this agent's own", agent)
    .action(async (flags) => (await loadFiles()).exportAll(flags));
}
