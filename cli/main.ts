import { Command } from "commander";
import manifest from "../package.json" with { type: "json" };
import { addAgentCommands } from "./commands/agent.ts";
import { addAlertCommands } from "./commands/alerts.ts";
import { addApprovalCommands } from "./commands/approvals.ts";
import { addAutomationCommands } from "./commands/automations.ts";
import { addBackupCommands } from "./commands/backups.ts";
import { addBoardCommands } from "./commands/boards.ts";
import { addBriefingCommands } from "./commands/briefing.ts";
import { addCheckPageCommand } from "./commands/check-page.ts";
import { addCycleCommands } from "./commands/cycles.ts";
import { addDeployCommand } from "./commands/deploy.ts";
import { addDoctorCommand } from "./commands/doctor.ts";
import { addEmailCommands } from "./commands/email.ts";
import { addHaltCommands } from "./commands/halts.ts";
import { addImportCommands } from "./commands/import.ts";
import { addImproverCommands } from "./commands/improver.ts";
import { addInboxCommand } from "./commands/inbox.ts";
import { addInitCommand } from "./commands/init.ts";
import { addInsightCommand } from "./commands/insight.ts";
import { addIssueCommands } from "./commands/issues.ts";
import { addLessonCommands } from "./commands/lessons.ts";
import { addLoginCommands } from "./commands/login.ts";
import { addLogsCommand } from "./commands/logs.ts";
import { addMessageCommands, addSenderCommands } from "./commands/messages.ts";
import { addMonitorCommands } from "./commands/monitors.ts";
import { addPeopleCommands } from "./commands/people.ts";
import { addPublicationCommands, addQueueCommands } from "./commands/publishing.ts";
import { addRunnerCommand } from "./commands/runner.ts";
import { addSearchCommand } from "./commands/search.ts";
import { addServeCommand } from "./commands/serve.ts";
import { addServiceCommands } from "./commands/service.ts";
import { addSnapshotCommands } from "./commands/snapshots.ts";
import { addStatusCommand } from "./commands/status.ts";
import { addTakeCommand } from "./commands/take.ts";
import { addTicketCommands } from "./commands/tickets.ts";
import { addTileCommands } from "./commands/tiles.ts";
import { addTokenCommands } from "./commands/tokens.ts";
import { addWatchCommand } from "./commands/watch.ts";
import { addWorkflowCommands } from "./commands/workflow.ts";
import { explain } from "./explain.ts";
import { examples } from "./options.ts";
import { chooseJson, showFailure, showProblem, surviveClosedPipes } from "./output.ts";

/** A file in commands/ only declares. It imports heavy work when that is run, so that `watch` starts its job sooner. */
const groups = {
  "Setting up:": [
    addServeCommand,
    addDeployCommand,
    addInitCommand,
    addImportCommands,
    addDoctorCommand,
    addRunnerCommand,
    addServiceCommands,
    addLoginCommands,
    addTokenCommands,
    addPeopleCommands,
    addBackupCommands,
  ],
  "Work:": [
    addBoardCommands,
    addTicketCommands,
    addEmailCommands,
    addLogsCommand,
    addApprovalCommands,
    addQueueCommands,
    addPublicationCommands,
    addMessageCommands,
    addSenderCommands,
    addLessonCommands,
    addCycleCommands,
    addHaltCommands,
    addTakeCommand,
    addSnapshotCommands,
    addAutomationCommands,
    addWorkflowCommands,
    addIssueCommands,
    addAgentCommands,
    addImproverCommands,
    addCheckPageCommand,
  ],
  "Watching:": [
    addStatusCommand,
    addInboxCommand,
    addBriefingCommands,
    addSearchCommand,
    addAlertCommands,
    addMonitorCommands,
    addWatchCommand,
    addInsightCommand,
    addTileCommands,
  ],
};

export function createProgram(): Command {
  const program = new Command("signalbox")
    .description(manifest.description)
    .version(manifest.version)
    .showHelpAfterError("Add --help to see the options.")
    .configureOutput({ outputError: showUsageError })
    .hook("preAction", (_, command) => chooseJson(command.opts().json === true))
    .addHelpText(
      "after",
      `${examples(
        "signalbox serve     # in one terminal",
        "signalbox init      # in a repository, once",
        "signalbox runner    # then assign a ticket to programmer and move it to Todo",
      )}

Environment:
  SIGNALBOX_URL, SIGNALBOX_TOKEN  a control plane and a token for it, in place of what login or init saved
  SIGNALBOX_ADMIN_TOKEN           the admin secret of serve, in place of the one in its data folder
  SIGNALBOX_HOME                  where data, tokens and worktrees are kept (default: ~/.signalbox)`,
    );

  for (const [heading, group] of Object.entries(groups)) {
    program.commandsGroup(heading);
    for (const addCommands of group) addCommands(program);
  }
  offerJson(program);
  return program;
}

/** A command declares `--json` itself only to say more about it. */
function offerJson(command: Command): void {
  if (command.commands.length > 0) command.commands.forEach(offerJson);
  else if (!command.options.some(({ long }) => long === "--json")) command.option("--json", "print the result as JSON");
}

function showUsageError(message: string, write: (text: string) => void): void {
  showProblem({ type: "urn:signalbox:problem:usage", detail: message.replace(/^error: /, "").trim() });
  write(message);
}

export async function main(args: string[]): Promise<void> {
  surviveClosedPipes();
  // A command line that does not parse still gets its error as JSON.
  chooseJson(args.find((arg) => arg === "--json" || arg === "--") === "--json");
  try {
    await createProgram().parseAsync(args, { from: "user" });
  } catch (error) {
    showFailure(explain(error), error);
    process.exitCode = 1;
  }
}
