import { setMaxListeners } from "node:events";
import { resolve } from "node:path";
import manifest from "../package.json" with { type: "json" };
import { createClient } from "../protocol/client.ts";
import { routes } from "../protocol/operations.ts";
import { type BaseFeed, feedBase } from "./base-feed.ts";
import { detectSandbox } from "./claude/sandbox.ts";
import { checkClaude } from "./claude/version.ts";
import { Failure, messageOf } from "./failure.ts";
import { leftWorktrees, salvage } from "./git/capture.ts";
import { openClone } from "./git/clone.ts";
import { findRepository } from "./git/repository.ts";
import { stayAwake } from "./host/awake.ts";
import type { Environment } from "./host/environment.ts";
import { runAgent } from "./jobs/agent.ts";
import { runCheckJob } from "./jobs/check.ts";
import { runClassifyJob } from "./jobs/classify.ts";
import { runCommandJob } from "./jobs/command.ts";
import type { Host } from "./jobs/host.ts";
import { runMergeJob } from "./jobs/merge.ts";
import { workBoard } from "./lease/claims.ts";
import type { Work } from "./lease/completion.ts";
import { type Connection, isFinal, untilAnswered } from "./lease/connection.ts";
import type { Run } from "./lease/run.ts";
import { followToken } from "./lease/token.ts";
import { type Logger, silentLogger } from "./logger.ts";
import { type OutageWatch, watchForOutages } from "./outage.ts";
import { openState, remove, statePaths } from "./state.ts";

export interface RunnerOptions {
  url: string;
  token: string;
  /** Asked before each request for the token that has replaced `token`, if any. */
  latestToken?(): string | undefined;
  board: string;
  repoDir: string;
  /** This runner's alone. */
  stateDir: string;
  /** A path, or a command on PATH. */
  claudePath: string;
  /** All of it. Agents and commands get only an allow-list. */
  env: Environment;
  /** By default the host's name and a suffix, kept in the state folder. */
  name?: string;
  /** How many agents it runs at once. Commands, checks and merges have slots of their own. */
  slots?: number;
  /** How often it asks the remote whether the default branch has moved. */
  baseIntervalSeconds?: number;
  /** Further files and folders that agents may not read. */
  hiddenPaths?: string[];
  log?: Logger;
}

export interface RunnerHandle {
  /** Resolves once the runner has checked in, or has ended. */
  ready: Promise<void>;
  /** Resolves after `stop`, and rejects when the runner cannot start or go on. */
  done: Promise<void>;
  /** Hands live runs back to the board, with their work kept. */
  stop(): Promise<void>;
}

export function startRunner(options: RunnerOptions): RunnerHandle {
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const checkedIn = Promise.withResolvers<void>();
  let fatal: unknown;

  function shutDown(cause?: unknown) {
    // A request that fails on the way out is no news.
    if (!stopping.signal.aborted) fatal = cause;
    stopping.abort(new Failure("runner-stopped", "The runner was shut down during the run."));
  }

  const ended = serve(options, stopping.signal, checkedIn.resolve, shutDown).catch(shutDown).finally(checkedIn.resolve);
  return {
    ready: checkedIn.promise,
    done: ended.then(() => {
      if (fatal) throw explain(fatal, options);
    }),
    stop() {
      shutDown();
      return ended;
    },
  };
}

async function serve(
  options: RunnerOptions,
  stopping: AbortSignal,
  onReady: () => void,
  onFatal: (error: unknown) => void,
) {
  const {
    latestToken = () => undefined,
    board: slug,
    env,
    slots = 2,
    baseIntervalSeconds = 60,
    hiddenPaths = [],
    log = silentLogger,
  } = options;
  if (process.platform === "win32") {
    throw new Failure("runner-error", "The runner needs Linux or macOS. On Windows, run it inside WSL2.");
  }
  if (!/^https?:$/.test(URL.parse(options.url)?.protocol ?? "")) {
    throw new Failure("runner-error", `"${options.url}" is not an address such as https://signalbox.example.com.`);
  }
  const url = options.url.replace(/\/+$/, "");
  // The CLI is started in a worktree, where a relative path would mean something else.
  const claudePath = options.claudePath.includes("/") ? resolve(options.claudePath) : options.claudePath;
  const repository = await findRepository(options.repoDir, env);
  const [claudeVersion, sandbox] = await Promise.all([checkClaude(claudePath, env), detectSandbox(env)]);

  const state = await openState(options.stateDir);
  let outages: OutageWatch | undefined;
  let feed: BaseFeed | undefined;
  try {
    const name = options.name ?? state.name;
    const token = followToken(options.token, latestToken, log);
    const client = createClient(routes, { url, fetch: token.fetch });
    const connection: Connection = { url, token: token.current, client, slug, runner: name, log, stopping };
    const details = {
      version: manifest.version,
      platform: `${process.platform}-${process.arch}`,
      claudeVersion,
      slots,
      sandbox,
    };
    const clone = await openClone(repository, state.dir, env);
    for (const left of await leftWorktrees(clone)) {
      await salvage(clone, left).catch((error) => log.warn(`Worktree ${left} is left as it is: ${messageOf(error)}`));
    }
    await remove(statePaths(state.dir).caches).catch((error) => log.warn(`An old cache stays: ${messageOf(error)}`));

    outages = watchForOutages(connection, clone);
    await outages.during(
      untilAnswered(connection, (signal) =>
        client.checkIn({ slug, name, repository: repository.identity, details }, { signal }),
      ),
    );
    log.info(`Runner ${name} works on the board "${slug}" from ${repository.root}.`);
    if (!sandbox.on) log.warn(`Agents run without a sandbox: ${sandbox.detail}`);
    onReady();

    // Not before the check-in, which is what shows that this is the board's repository.
    feed = feedBase(connection, clone, baseIntervalSeconds);
    const host = { url, slug, clone, claudePath, env, sandboxed: sandbox.on, hiddenPaths };
    await workBoard(connection, clone, {
      slots,
      outages,
      job: whileAwake(host, log),
      onMayHavePushed: feed.lookAgain,
      onFatal,
    });
  } catch (error) {
    onFatal(error);
  } finally {
    await Promise.all([outages?.ended(), feed?.ended]);
    state.release();
  }
}

function runJob(run: Run, host: Host): Promise<Work> {
  const { brief } = run.lease;
  const withBrief = <Brief>(brief: Brief): Run<Brief> => ({ ...run, lease: { ...run.lease, brief } });
  if (brief.kind === "command") return runCommandJob(withBrief(brief), host);
  if (brief.kind === "check") return runCheckJob(withBrief(brief), host);
  if (brief.kind === "merge") return runMergeJob(withBrief(brief), host);
  if (brief.kind === "classify") return runClassifyJob(withBrief(brief), host);
  return runAgent(withBrief(brief), host);
}

function whileAwake(host: Host, log: Logger) {
  let warned = false;
  return (run: Run) => {
    const allowSleep = stayAwake(host.env, (why) => {
      if (!warned) log.warn(`If this machine sleeps when idle, that will interrupt runs: ${why}`);
      warned = true;
    });
    return runJob(run, host).finally(allowSleep);
  };
}

function explain(error: unknown, { url, board, latestToken }: RunnerOptions): unknown {
  if (!isFinal(error)) return error;
  const remedy = latestToken
    ? "Run `signalbox token rotate` or `signalbox init` for a new one."
    : "Start it with a new one in SIGNALBOX_TOKEN, or without that after `signalbox init`.";
  const message = error.is("unauthenticated")
    ? `${url} refused the runner's token; it may have been revoked. ${remedy}`
    : `The runner cannot work on the board "${board}": ${error.message}`;
  return new Failure("runner-error", message);
}
