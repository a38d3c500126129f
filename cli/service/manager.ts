/** What systemd and launchd have in common. */
import { execa } from "execa";
import { CommandFailure } from "../failure.ts";

/** Time for live runs to save their work and report, before the manager kills what is left. */
export const STOP_SECONDS = 120;
export const RESTART_SECONDS = 10;

/** All of it goes into a file that others may read. */
export interface Job {
  command: string[];
  folder: string;
  variables: Record<string, string>;
}

export type State = { state: "running"; pid: number } | { state: "stopped"; detail: string };

export interface Manager {
  name: "systemd" | "launchd";
  /** The unit or property list. */
  file: string;
  /** Rejects, before anything is written, if the manager is out of reach or cannot be given this job. */
  check(job: Job): Promise<void>;
  /** Writes the file and starts the job, having stopped an earlier one in good order. */
  install(job: Job): Promise<void>;
  uninstall(): Promise<void>;
  state(): Promise<State>;
  /** Starts a job just as the service is started, with its output added to a file. Resolves with whether it exited 0. */
  runOnce(job: Job, outputFile: string, stop: AbortSignal): Promise<boolean>;
  /** Makes the service outlast a logout where that can be done, and otherwise says why it will not. */
  outlastLogout(): Promise<string | undefined>;
  logCommand(lines: number, follow: boolean): [string, ...string[]];
}

export const ask = (program: string, args: string[], cancelSignal?: AbortSignal) =>
  execa(program, args, { stdin: "ignore", reject: false, cancelSignal });

export async function tell(program: string, args: string[], remedy = ""): Promise<string> {
  const { failed, code, stdout, stderr, shortMessage } = await ask(program, args);
  if (!failed) return stdout;
  const why = code === "ENOENT" ? "it is not installed" : stderr.trim() || shortMessage;
  throw new CommandFailure(`\`${[program, ...args].join(" ")}\` failed: ${why}\n${remedy}`.trimEnd());
}

/** Neither format can hold a control character everywhere, and a line break would start a setting of its own. */
export function requirePlain(text: string): string {
  if (!/\p{Cc}/u.test(text)) return text;
  throw new CommandFailure(`A service cannot be given ${JSON.stringify(text)}. Take the control character out of it.`);
}
