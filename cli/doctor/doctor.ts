import { repositoryName } from "../../protocol/words.ts";
import { CONFIG_PATH, type Config, readConfig } from "../../runner/agents/config.ts";
import { probeClaude } from "../../runner/claude/probe.ts";
import { detectSandbox } from "../../runner/claude/sandbox.ts";
import { checkClaude } from "../../runner/claude/version.ts";
import { type Base, probePush } from "../../runner/git/clone.ts";
import { findRepository, type Repository } from "../../runner/git/repository.ts";
import { findUnseen } from "../../runner/git/unseen.ts";
import { probeGuard } from "../../runner/guard/probe.ts";
import type { Machine } from "../../runner/jobs/confinement.ts";
import { createSecrets } from "../../runner/secrets.ts";
import { inTrialWorktree, type Trial, trySetup } from "../../runner/trial.ts";
import { readAttachment, resolveAttachment } from "../attachment.ts";
import { requireSameRepository } from "../boards.ts";
import { connect } from "../connection.ts";
import { CommandFailure } from "../failure.ts";
import { show } from "../output.ts";
import { ownSecrets } from "../runner.ts";
import { openScratchClone, type ScratchClone } from "../scratch-clone.ts";
import { type Interruption, watchForInterruption } from "./interruption.ts";
import { createReport, type Report } from "./report.ts";

interface DoctorFlags {
  repo: string;
  board?: string;
  claude: string;
  skip?: string[];
}

export async function doctor(flags: DoctorFlags): Promise<void> {
  const interruption = watchForInterruption();
  const report = createReport(flags.skip ?? []);

  const repository = await report.check("repository", flags.repo, async (folder) => {
    const found = await findRepository(folder, process.env);
    return [
      `${found.root} (${found.remote ? repositoryName(found.identity) : "no remote, so it receives the branches itself"})`,
      found,
    ];
  });
  await checkControlPlane(report, repository, flags.board);
  const scratch = await checkGit(report, repository);
  await checkClaudeCode(report, flags.claude, interruption);
  await checkWorktree(report, scratch, interruption);

  const { failed, skipped } = report.counts;
  if (failed > 0) process.exitCode = 1;
  const passed = skipped > 0 ? "Everything that was tried works." : "Everything works.";
  show(
    { ok: failed === 0, checks: report.findings },
    `\n${failed > 0 ? `${failed} ${failed === 1 ? "check" : "checks"} failed.` : passed}`,
  );
}

async function checkControlPlane(report: Report, repository: Repository | undefined, slug?: string): Promise<void> {
  const board = await report.check("control-plane", repository, async (repository) => {
    const attachment = await resolveAttachment(repository.root, slug);
    const api = connect(attachment);
    const { role } = await api.getMe({});
    if (role !== "runner" && role !== "admin") {
      throw new CommandFailure(`The token has the role ${role}, which cannot take jobs. Use a runner's token.`);
    }
    const board = await api.getBoard({ slug: attachment.board });
    requireSameRepository(board, repository);
    return [`${attachment.url} takes the token for the board ${board.slug}`, board];
  });
  for (const { reason } of board?.halts ?? [])
    report.print("warning", "control-plane", `The board is halted: ${reason}`);
}

async function checkGit(report: Report, repository: Repository | undefined): Promise<ScratchClone | undefined> {
  const scratch = await report.check("fetch", repository, async (repository) => {
    const scratch = await openScratchClone(repository);
    return [`${scratch.base.branch} is at ${scratch.base.commit.slice(0, 10)}`, scratch];
  });
  await report.check("push", scratch, async ({ clone, base }) => {
    await probePush(clone, base);
    return ["Pushed a ref under refs/signalbox/, and deleted it", true];
  });
  return scratch;
}

async function checkClaudeCode(report: Report, claudePath: string, { signal, waitFor }: Interruption): Promise<void> {
  const { env } = process;
  const version = await report.check("claude", claudePath, async () => {
    const version = await checkClaude(claudePath, env);
    return [`Claude Code ${version}`, version];
  });
  const sandboxed = await report.check("sandbox", env, async () => {
    const { on, detail } = await detectSandbox(env);
    if (!on) throw new CommandFailure(`${detail}\nA runner still works without it; --skip sandbox accepts that.`);
    return [detail || "Claude's sandbox starts here", true];
  });
  await report.check("guard", version, async () => {
    await waitFor(probeGuard(claudePath, env, { signal }));
    return ["Claude Code was refused `git reset --hard`, and ran a harmless command", true];
  });
  await report.check("login", version, async () => {
    report.print("started", "login", "Making one small model call");
    const { costUsd, subscription } = await waitFor(
      probeClaude({ claudePath, env, sandboxed: sandboxed ?? false, signal }),
    );
    const cost = costUsd === null ? "" : `, for $${costUsd.toFixed(4)}${subscription ? " API equivalent" : ""}`;
    return [`The model answered${cost}`, true];
  });
}

async function checkWorktree(
  report: Report,
  scratch: ScratchClone | undefined,
  interruption: Interruption,
): Promise<void> {
  const configured = await report.check("config", scratch, async ({ clone, base }) => {
    for (const sentence of await findUnseen(clone, base)) report.print("warning", "config", sentence);
    const config = await readConfig(clone, base);
    const has = `${config.setup ? "a setup command" : "no setup"}, checks: ${config.checks.length}, files to copy: ${config.copy.length}`;
    return [`On ${base.branch}: ${has}`, { clone, base, config }];
  });
  await report.check("worktree", configured, async ({ clone, base, config }) => {
    const { env } = process;
    const hiddenPaths = ownSecrets(readAttachment(clone.repository.root)?.dataFolder);
    const sandboxed = (await detectSandbox(env)).on;
    const machine = { clone: { ...clone, signal: interruption.signal }, env, sandboxed, hiddenPaths };
    await tryCommands(report, machine, base, config, interruption);
    const copied = config.copy.length > 0 ? ` with ${config.copy.join(", ")}` : "";
    return [`Made a fresh worktree${copied}, and removed it`, true];
  });
}

/** Setup is tried both ways: as before an agent's run, and as before a change's checks, where it has less to go on. */
async function tryCommands(
  report: Report,
  machine: Machine,
  base: Base,
  config: Config,
  { waitFor }: Interruption,
): Promise<void> {
  const tryCommand = (name: string, command: string | undefined, run: Trial["run"], hint = "") =>
    report.check(name, command, async (command) => {
      report.print("started", name, command);
      const { ok, exitCode, output } = await waitFor(run(command));
      if (ok) return [command, true];
      throw new CommandFailure(
        `\`${command}\` ended with exit code ${exitCode}. Mend it, or correct ${CONFIG_PATH}.${hint}\n${output}`,
      );
    });
  const { setup, checks } = config;
  const plan = { commit: base.commit, config, secrets: createSecrets(machine.env) };
  const hint = machine.sandboxed
    ? "\nIt ran in the sandbox, where it writes only in the worktree and reaches only allowedDomains."
    : "";

  await inTrialWorktree(machine, base, plan, async ({ notices, run }) => {
    if (notices.length > 0) throw new CommandFailure(notices.join("\n"));
    let isSetUp = !setup || (await tryCommand("setup", setup, () => trySetup(machine, base, plan)));
    if (setup && isSetUp && checks.length > 0) isSetUp = await tryCommand("checks", setup, run, hint);
    for (const command of checks) await tryCommand("checks", isSetUp ? command : undefined, run, hint);
  });
}
