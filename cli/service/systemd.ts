import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { ask, type Job, type Manager, RESTART_SECONDS, requirePlain, STOP_SECONDS, tell } from "./manager.ts";

const SERVICE = "signalbox.service";
const TRIAL = "signalbox-doctor.service";
const NO_MANAGER =
  "A service needs your own systemd. Log in as this user, not through su or sudo; in WSL2, turn systemd on in " +
  "/etc/wsl.conf. Elsewhere, have your own supervisor start `signalbox runner --all`.";

const unitFile = (name: string) =>
  join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "systemd/user", name);
const systemctl = (...args: string[]) => tell("systemctl", ["--user", ...args]);

/** `%` starts a specifier in every setting, and `$` a variable only in a command. */
const bare = (text: string) => requirePlain(text).replaceAll("%", "%%");
const quoted = (text: string) => `"${bare(text).replace(/["\\]/g, "\\$&")}"`;
const argument = (text: string) => quoted(text).replaceAll("$", () => "$$");

const settingsOf = ({ command, folder, variables }: Job) =>
  [
    `ExecStart=${command.map(argument).join(" ")}`,
    `WorkingDirectory=${bare(folder)}`,
    ...Object.entries(variables).map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`),
    "# Only the runner is asked to stop, so that it can end its agents and hand their work back.",
    "KillMode=mixed",
    `TimeoutStopSec=${STOP_SECONDS}`,
    "# One build that runs out of memory must not stop every board.",
    "OOMPolicy=continue",
  ].join("\n");

const serviceUnit = (
  job: Job,
) => `# Written by \`signalbox service install\`. Change it with \`systemctl --user edit signalbox\`.
[Unit]
Description=Signalbox runner
StartLimitIntervalSec=0

[Service]
Type=exec
${settingsOf(job)}
Restart=always
RestartSec=${RESTART_SECONDS}
SyslogIdentifier=signalbox

[Install]
WantedBy=default.target
`;

const trialUnit = (job: Job, outputFile: string) => `[Unit]
Description=Signalbox doctor
StartLimitIntervalSec=0

[Service]
Type=oneshot
${settingsOf(job)}
StandardOutput=append:${bare(outputFile)}
StandardError=inherit
`;

async function load(name: string, unit: string): Promise<void> {
  mkdirSync(dirname(unitFile(name)), { recursive: true });
  writeFileSync(unitFile(name), unit);
  await systemctl("daemon-reload");
}

async function unload(name: string): Promise<void> {
  // A failed unit stays on systemd's list without this, which is refused for any other.
  await ask("systemctl", ["--user", "reset-failed", name]);
  rmSync(unitFile(name), { force: true });
  await systemctl("daemon-reload");
}

export const systemd = (): Manager => ({
  name: "systemd",
  file: unitFile(SERVICE),

  async check(job) {
    settingsOf(job);
    await tell("systemctl", ["--user", "show", "--property=Version"], NO_MANAGER);
  },

  async install(job) {
    await load(SERVICE, serviceUnit(job));
    await systemctl("enable", SERVICE);
    await systemctl("restart", SERVICE);
  },

  async uninstall() {
    await systemctl("disable", "--now", SERVICE);
    await unload(SERVICE);
  },

  async state() {
    const shown = await systemctl("show", "--property=ActiveState,SubState,MainPID", SERVICE);
    const { ActiveState, SubState, MainPID } = Object.fromEntries(shown.split("\n").map((line) => line.split("=")));
    if (ActiveState === "active") return { state: "running", pid: Number(MainPID) };
    return { state: "stopped", detail: `${ActiveState} (${SubState})` };
  },

  async runOnce(job, outputFile, stop) {
    await load(TRIAL, trialUnit(job, outputFile));
    try {
      // For a oneshot unit this waits for the end. A restart, in case an earlier trial was left running.
      return !(await ask("systemctl", ["--user", "restart", TRIAL], stop)).failed;
    } finally {
      await systemctl("stop", TRIAL);
      await unload(TRIAL);
    }
  },

  async outlastLogout() {
    const user = String(process.getuid?.());
    if ((await ask("loginctl", ["show-user", user, "--property=Linger"])).stdout === "Linger=yes") return undefined;
    if (!(await ask("loginctl", ["--no-ask-password", "enable-linger", user])).failed) return undefined;
    return `The service stops when you log out, and waits for your login after a reboot. To change that, run \`sudo loginctl enable-linger ${user}\`.`;
  },

  logCommand: (lines, follow) => [
    "journalctl",
    ...[`--user-unit=${SERVICE}`, "--output=cat", "--no-pager", `--lines=${lines}`, ...(follow ? ["--follow"] : [])],
  ],
});
