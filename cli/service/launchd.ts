import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { SECOND } from "../../protocol/time.ts";
import { CommandFailure } from "../failure.ts";
import { serviceFolder } from "../installation.ts";
import { ask, type Job, type Manager, RESTART_SECONDS, requirePlain, STOP_SECONDS, tell } from "./manager.ts";

const SERVICE = "signalbox.runner";
const TRIAL = "signalbox.doctor";
const POLL_MS = 250;
const NO_MANAGER = "A launchd agent needs a desktop session. Log in at this Mac's screen as this user, without sudo.";

export const launchdLog = () => join(serviceFolder(), "runner.log");
const agentFile = () => join(homedir(), "Library/LaunchAgents", `${SERVICE}.plist`);
const domain = () => `gui/${process.getuid?.()}`;

type Value = string | number | boolean | string[] | { [key: string]: Value };

function toXml(value: Value, margin = ""): string {
  const text = (raw: string) => requirePlain(raw).replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);
  const nest = (tag: string, lines: string[]) => [`${margin}<${tag}>`, ...lines, `${margin}</${tag}>`].join("\n");
  const inner = `${margin}  `;
  if (typeof value === "string") return `${margin}<string>${text(value)}</string>`;
  if (typeof value === "number") return `${margin}<integer>${value}</integer>`;
  if (typeof value === "boolean") return `${margin}<${value}/>`;
  const lines = Array.isArray(value)
    ? value.map((item) => toXml(item, inner))
    : Object.entries(value).flatMap(([key, item]) => [`${inner}<key>${text(key)}</key>`, toXml(item, inner)]);
  return nest(Array.isArray(value) ? "array" : "dict", lines);
}

function propertyList(label: string, { command, folder, variables }: Job, outputFile: string): string {
  const settings = {
    Label: label,
    ProgramArguments: command,
    WorkingDirectory: folder,
    EnvironmentVariables: variables,
    StandardOutPath: outputFile,
    StandardErrorPath: outputFile,
    RunAtLoad: true,
    KeepAlive: label === SERVICE,
    ThrottleInterval: RESTART_SECONDS,
    ExitTimeOut: STOP_SECONDS,
    // Any other type has its processor time and its disk throttled, and agents run builds.
    ProcessType: "Interactive",
  };
  return `<?xml version="1.0" encoding="UTF-8"?>\n<plist version="1.0">\n${toXml(settings)}\n</plist>\n`;
}

/** Undefined for a job that is not loaded. */
async function describe(label: string) {
  const { failed, stdout } = await ask("launchctl", ["print", `${domain()}/${label}`]);
  if (failed) return undefined;
  return {
    pid: /^\s*pid = (\d+)/m.exec(stdout)?.[1],
    end: /^\s*last (?:exit code|terminating signal) = (?!\(never)(.+)/m.exec(stdout)?.[1],
  };
}

/** `bootout` may return while the job is still stopping, and until it is gone its label cannot be loaded again. */
async function unload(label: string): Promise<void> {
  await ask("launchctl", ["bootout", `${domain()}/${label}`]);
  for (let waitedMs = 0; await describe(label); waitedMs += POLL_MS) {
    if (waitedMs > (STOP_SECONDS + RESTART_SECONDS) * SECOND) {
      throw new CommandFailure(`launchd has not stopped ${label}. See \`launchctl print ${domain()}/${label}\`.`);
    }
    await delay(POLL_MS);
  }
}

async function load(label: string, file: string, content: string): Promise<void> {
  await unload(label);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content, { mode: 0o644 });
  await tell("launchctl", ["enable", `${domain()}/${label}`]);
  await tell("launchctl", ["bootstrap", domain(), file]);
}

export const launchd = (): Manager => ({
  name: "launchd",
  file: agentFile(),

  async check(job) {
    propertyList(SERVICE, job, launchdLog());
    await tell("launchctl", ["print", domain()], NO_MANAGER);
  },

  install: (job) => load(SERVICE, agentFile(), propertyList(SERVICE, job, launchdLog())),

  async uninstall() {
    await unload(SERVICE);
    rmSync(agentFile());
  },

  async state() {
    const job = await describe(SERVICE);
    if (job?.pid) return { state: "running", pid: Number(job.pid) };
    return { state: "stopped", detail: job ? `last exit: ${job.end ?? "none"}` : "not loaded" };
  },

  async runOnce(job, outputFile, stop) {
    // Not among the agents, where one that was left behind would run at every login.
    const file = join(serviceFolder(), `${TRIAL}.plist`);
    try {
      await load(TRIAL, file, propertyList(TRIAL, job, outputFile));
      while (!stop.aborted) {
        const trial = await describe(TRIAL);
        if (!trial || (trial.end && !trial.pid)) return trial?.end === "0";
        await delay(POLL_MS);
      }
      return false;
    } finally {
      await unload(TRIAL);
      rmSync(file, { force: true });
    }
  },

  outlastLogout: async () => "On macOS the service runs while you are logged in, with the screen locked too.",

  logCommand: (lines, follow) => ["tail", "-n", String(lines), ...(follow ? ["-F"] : []), launchdLog()],
});
