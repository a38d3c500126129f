import { existsSync } from "node:fs";
import { findRepository } from "../../runner/git/repository.ts";
import { connect } from "../connection.ts";
import { explain } from "../explain.ts";
import { CommandFailure } from "../failure.ts";
import { commandLine } from "../installation.ts";
import { show } from "../output.ts";
import { settingsPath } from "../service/settings.ts";
import { intro, log, outro } from "../steps.ts";
import { type ConfigFlags, writeAgentFiles } from "./agent-files.ts";
import { attach, findAccess } from "./attach.ts";
import { git, gitSucceeds } from "./checkout.ts";
import { ensureFirstCommit } from "./first-commit.ts";
import { type PublishFlags, publishAgentFiles } from "./publish.ts";
import { askAtTerminal, takeDefaults } from "./questions.ts";
import { offerSubscriptionLimits, type SubscriptionFlags } from "./subscription.ts";

interface InitFlags extends ConfigFlags, PublishFlags, SubscriptionFlags {
  repo: string;
  board?: string;
  data?: string;
  yes?: boolean;
}

/** Every step looks before it acts, so a second run changes nothing, and one that was cut short is finished. */
export async function init(flags: InitFlags): Promise<void> {
  if (!flags.yes && !process.stdin.isTTY) {
    throw new CommandFailure("init asks questions, and this is not a terminal. Add --yes to take the defaults.");
  }
  const ask = flags.yes ? takeDefaults : askAtTerminal;
  intro("Attach this repository to Signalbox");

  // The control plane comes first, so that without one the folder is left as it was.
  const access = await findAccess(await findRoot(flags.repo), flags.data, ask);
  await ensureFirstCommit(flags.repo, ask);
  const repository = await findRepository(flags.repo, process.env);
  const board = await attach(repository, access, flags.board, ask);
  if (access.role === "admin") await offerSubscriptionLimits(connect(access), board, flags, ask);
  await writeAgentFiles(repository.root, flags, ask);

  const leftToDo = await publishAgentFiles(repository, flags, ask).catch((error: unknown) => {
    throw new CommandFailure(
      `${explain(error)}\n\nThe repository is attached, but runners cannot see .agents/ yet. ` +
        "Get it onto the default branch, by a pull request if need be.",
    );
  });
  if (leftToDo) log.warn(leftToDo);

  const where = flags.repo === "." ? [] : ["--repo", repository.root];
  if (existsSync(settingsPath())) {
    const doctor = commandLine("service", "doctor", "--repo", repository.root);
    log.step(`The service on this machine is its runner. Try everything that it needs:\n  ${doctor}`);
  } else {
    log.step(`Try everything that a runner needs:\n  ${commandLine("doctor", ...where)}`);
    log.step(`Start the runner:\n  ${commandLine("runner", ...where)}`);
    log.step(`Or keep one going for all your repositories:\n  ${commandLine("service", "install")}`);
  }
  outro(`Then at ${access.url}, write a ticket, assign it to programmer and move it to Todo.`);
  show({ url: access.url, board: board.slug, repository: repository.root, leftToDo: leftToDo ?? null });
}

async function findRoot(folder: string): Promise<string | undefined> {
  const isRepository = existsSync(folder) && (await gitSucceeds(folder, "rev-parse", "--show-toplevel"));
  return isRepository ? git(folder, "rev-parse", "--show-toplevel") : undefined;
}
