import { existsSync, rmSync } from "node:fs";
import { text } from "node:stream/consumers";
import { isCancel, password } from "@clack/prompts";
import { execa } from "execa";
import { findRepository } from "../../runner/git/repository.ts";
import { listAttachments } from "../attachment.ts";
import { parseToken } from "../connection.ts";
import { CommandFailure } from "../failure.ts";
import { commandLine, programFile } from "../installation.ts";
import { say, show, showNext, wordStream } from "../output.ts";
import { alignRows } from "../table.ts";
import { printable } from "../terminal.ts";
import { flagsOf, jobFor, requireSettings } from "./job.ts";
import { launchd } from "./launchd.ts";
import type { Manager, State } from "./manager.ts";
import {
  type Choices,
  doubtsAbout,
  gatherVariables,
  readSettings,
  type Settings,
  saveSettings,
  settingsPath,
} from "./settings.ts";
import { systemd } from "./systemd.ts";
import { type Trial, tryInService } from "./trial.ts";

const thisManager = () => (process.platform === "darwin" ? launchd() : systemd());
const service = (verb: string) => `\`${commandLine("service", verb)}\``;
const attachedRepositories = () => listAttachments().map(({ repository }) => repository);

function installedManager(): Manager {
  const manager = thisManager();
  if (existsSync(manager.file)) return manager;
  throw new CommandFailure(`The service is not installed. Run ${service("install")}.`);
}

interface InstallFlags extends Choices, Omit<Settings, "variables"> {
  askClaudeToken?: boolean;
  linger: boolean;
  doctor: boolean;
  skip?: string[];
}

export async function install(flags: InstallFlags): Promise<void> {
  const manager = thisManager();
  const repositories = attachedRepositories();
  const earlier = readSettings();
  const { claude = earlier?.claude, name = earlier?.name, slots = earlier?.slots } = flags;
  const settings = { claude, name, slots, variables: gatherVariables(earlier?.variables ?? {}, flags) };
  const job = jobFor(settings, ["runner", "--all", ...flagsOf({ claude, name, slots })]);
  await manager.check(job);
  if (flags.askClaudeToken) settings.variables.CLAUDE_CODE_OAUTH_TOKEN = await askForClaudeToken();

  saveSettings(settings);
  say(`Saved in ${settingsPath()}, for you alone: ${Object.keys(settings.variables).sort().join(", ")}`);
  if (existsSync(manager.file)) say("Restarting the service. It hands live runs back first, with their work kept.");
  await manager.install(job);
  say(`Installed ${manager.file}`);

  const warnings = [
    ...doubtsAbout(settings.variables),
    flags.linger && (await manager.outlastLogout()),
    programFile.includes("/_npx/") &&
      "npx may delete this copy of Signalbox. Install it with `npm install --global`, then the service again.",
    repositories.length === 0 &&
      `No repository is attached yet. The service picks each one up after \`init\`; ${service("doctor")} then tries it.`,
  ].filter((warning) => typeof warning === "string");
  for (const warning of warnings) say(`warning: ${warning}`);

  const trials = flags.doctor ? await tryInService(manager, settings, repositories, flags.skip) : [];
  const state = await manager.state();
  if (state.state !== "running") process.exitCode = 1;
  const words = [judge(trials), `The service is ${describe(state)}. See what it does with ${service("logs")}.`];
  show(
    { manager: manager.name, file: manager.file, ...state, warnings, trials },
    `\n${words.filter(Boolean).join("\n")}`,
  );
}

async function askForClaudeToken(): Promise<string> {
  const message = "The token that `claude setup-token` printed";
  const typed = process.stdin.isTTY ? await password({ message, output: wordStream() }) : await text(process.stdin);
  if (isCancel(typed)) throw new CommandFailure("Cancelled. Nothing was changed.");
  return parseToken(typed, message);
}

export async function doctor(flags: { repo?: string[]; skip?: string[] }): Promise<void> {
  const manager = installedManager();
  const named = await Promise.all((flags.repo ?? []).map((folder) => findRepository(folder, process.env)));
  const repositories = flags.repo ? named.map(({ root }) => root) : attachedRepositories();
  if (repositories.length === 0)
    throw new CommandFailure(`No repository is attached. Run \`${commandLine("init")}\` in one.`);
  const trials = await tryInService(manager, requireSettings(), repositories, flags.skip);
  show({ trials }, `\n${judge(trials)}`);
}

/** Sets the exit code too. */
function judge(trials: Trial[]): string | undefined {
  const failed = trials.filter(({ ok }) => !ok).map(({ repository }) => printable(repository));
  if (failed.length === 0) return trials.length > 0 ? "doctor passes inside the service." : undefined;
  process.exitCode = 1;
  return `doctor fails inside the service for ${failed.join(", ")}.\nMend that, then run ${service("install")} again.`;
}

const describe = (state: State) =>
  state.state === "running" ? `running (process ${state.pid})` : `stopped: ${state.detail}`;

export async function status(): Promise<void> {
  const manager = installedManager();
  const state = await manager.state();
  const variables = Object.keys(requireSettings().variables).sort();
  const repositories = listAttachments().map(({ repository, board, url }) => ({ repository, board, url }));
  const rows = [
    ["Service", { text: describe(state), colour: state.state === "running" ? "green" : "red" } as const],
    ["File", manager.file],
    ["Variables", variables.join(", ")],
    ...repositories.map(({ repository, board, url }) => ["Repository", `${repository}, on ${board} at ${url}`]),
    ["Log", commandLine("service", "logs")],
  ];
  if (state.state !== "running") process.exitCode = 1;
  show({ manager: manager.name, file: manager.file, ...state, variables, repositories }, alignRows(rows).join("\n"));
}

export async function logs({ lines, follow = false }: { lines: number; follow?: boolean }): Promise<void> {
  const [program, ...args] = installedManager().logCommand(lines, follow);
  const reading = execa(program, args, { stdin: "ignore", stderr: "inherit", buffer: false, reject: false });
  for await (const line of reading) showNext({ line }, printable(line));
  const { failed, shortMessage } = await reading;
  if (failed) throw new CommandFailure(`The log cannot be read. ${shortMessage}`);
}

export async function uninstall(): Promise<void> {
  const manager = thisManager();
  const wasInstalled = existsSync(manager.file);
  if (wasInstalled) await manager.uninstall();
  rmSync(settingsPath(), { force: true });
  const removed = "Stopped the service, and removed it with its saved variables. Repositories stay attached.";
  show({ wasInstalled }, wasInstalled ? removed : "The service is not installed.");
}
