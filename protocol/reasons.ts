export interface Reason {
  outcome: "retryable" | "permanent" | "deferred";
  /** Completes the sentence "The run ended because …". */
  cause: string;
  advice: string;
  /** The fault is the runner's, so it takes no more jobs until it is restarted or put back in service. */
  runnerAtFault?: true;
}

const retryLater = "Retry from the ticket when that has passed.";

/** Every named way in which a run can fall short. The runner picks one; the ledger and the dashboard explain it. */
export const reasons = {
  "rate-limited": { outcome: "retryable", cause: "the Claude API limited the request rate", advice: retryLater },
  overloaded: {
    outcome: "retryable",
    cause: "the Claude API is overloaded",
    advice: "Retry later, or give the agent a fallback model.",
  },
  "api-error": { outcome: "retryable", cause: "the Claude API failed", advice: retryLater },
  "connection-lost": {
    outcome: "retryable",
    cause: "the connection to the Claude API was lost",
    advice: "Check the runner's network, then retry.",
  },
  "usage-limit": {
    outcome: "deferred",
    cause: "the Claude account reached its usage limit",
    advice: "Work goes on by itself when the limit resets. If you have raised the limit, retry now.",
  },
  "bad-login": {
    outcome: "deferred",
    cause: "Claude refused the runner's login",
    advice: "On the runner's machine, run `claude` and /login or correct ANTHROPIC_API_KEY, then restart the runner.",
    runnerAtFault: true,
  },
  "no-credit": {
    outcome: "deferred",
    cause: "the Claude account has no credit left",
    advice: "Add credit, then put the runner back in service.",
    runnerAtFault: true,
  },
  "claude-unavailable": {
    outcome: "deferred",
    cause: "the `claude` command could not start on the runner",
    advice: "Run `signalbox doctor` on the runner's machine, then restart the runner.",
    runnerAtFault: true,
  },
  "sandbox-unavailable": {
    outcome: "deferred",
    cause: "Claude's sandbox could not start on the runner",
    advice: "Run `signalbox doctor` on the runner's machine, then restart the runner.",
    runnerAtFault: true,
  },
  "bad-model": {
    outcome: "permanent",
    cause: "the Claude API does not know the model",
    advice: "Correct the model in the agent's profile, then retry.",
  },
  "bad-request": {
    outcome: "permanent",
    cause: "the Claude API rejected the request",
    advice: "Correct what its message names, then retry.",
  },
  "prompt-too-long": {
    outcome: "permanent",
    cause: "the prompt is too long for the model",
    advice: "Shorten the ticket or the agent's instructions, then retry.",
  },
  refused: { outcome: "permanent", cause: "the model refused the task", advice: "Reword the ticket, then retry." },
  "turn-limit": {
    outcome: "permanent",
    cause: "the agent reached its turn limit",
    advice: "Its work is kept. Retry to continue, split the ticket, or raise the limit in the agent's profile.",
  },
  "run-budget": {
    outcome: "permanent",
    cause: "the run used up its budget",
    advice: "Its work is kept. Retry to continue, split the ticket, or raise the budget in the board's policy.",
  },
  "time-limit": {
    outcome: "retryable",
    cause: "the agent reached its time limit",
    advice: "Its work is kept. Split the ticket, or raise the limit in the agent's profile.",
  },
  silent: {
    outcome: "retryable",
    cause: "the agent printed nothing for too long",
    advice: "Look at the last tool call in the transcript; a command may be waiting for input.",
  },
  "no-report": {
    outcome: "retryable",
    cause: "the agent ended without a valid report",
    advice: "Read the transcript to see how far it got, then retry.",
  },
  interrupted: {
    outcome: "retryable",
    cause: "something interrupted the agent",
    advice: "Its work is kept. Retry to continue.",
  },
  crashed: {
    outcome: "retryable",
    cause: "the `claude` command ended without a result",
    advice: "Its work is kept. Check the runner's memory and its log, then retry.",
  },
  "board-unreachable": {
    outcome: "retryable",
    cause: "the agent could not connect to the board's MCP endpoint",
    advice: "Run `signalbox doctor` on the runner's machine.",
  },
  "bad-config": {
    outcome: "permanent",
    cause: "the agent's configuration cannot be used",
    advice: "Correct `.agents/` on the default branch, or the agent's profile, then retry.",
  },
  "setup-failed": {
    outcome: "retryable",
    cause: "the repository's setup command failed on the default branch",
    advice: "Run `signalbox doctor` to try the setup in a fresh worktree.",
  },
  "command-failed": {
    outcome: "permanent",
    cause: "the command failed",
    advice: "Read its output in the run's log, and correct it in `.agents/signalbox.json` on the default branch.",
  },
  "too-late": {
    outcome: "permanent",
    cause: "the command could not be started in time",
    advice: "It did not run. Its queue tries again when its rules allow.",
  },
  "git-failed": {
    outcome: "retryable",
    cause: "git failed on the runner",
    advice: "Run `signalbox doctor` to check the runner's access to the repository.",
  },
  "branch-moved": {
    outcome: "retryable",
    cause: "someone else moved the ticket's branch during the run",
    advice: "Retry; the next run starts from the branch as it is now.",
  },
  "branch-checked-out": {
    outcome: "permanent",
    cause: "the ticket's branch is checked out in the repository, so git will not move it",
    advice: "Switch to another branch, then retry. To look at a branch without holding it, use `git switch --detach`.",
  },
  "branch-taken": {
    outcome: "permanent",
    cause: "the ticket's branch already exists, with work that this board knows nothing of",
    advice: "It may be another board's. Rename, merge or delete that branch, then retry.",
  },
  "secret-found": {
    outcome: "retryable",
    cause: "its change holds what looks like a secret",
    advice:
      "Retry to have it removed. If it is a made-up key, list its file under `secretFixtures` in `.agents/signalbox.json`.",
  },
  "commit-missing": {
    outcome: "permanent",
    cause: "the commit to review is no longer in the repository",
    advice: "Its branch was deleted or rewritten. Push the commit again and retry, or close the change.",
  },
  "runner-error": {
    outcome: "retryable",
    cause: "the runner itself failed",
    advice: "Read the runner's log, then retry.",
  },
  "runner-stopped": {
    outcome: "deferred",
    cause: "the runner was shut down",
    advice: "The work goes on when a runner is online.",
  },
  slept: {
    outcome: "retryable",
    cause: "the runner's machine went to sleep",
    advice: "Keep the machine awake and plugged in, then retry.",
  },
  "lease-expired": {
    outcome: "retryable",
    cause: "its runner stopped reporting, so the outcome is unknown",
    advice: "Check that the runner is up and can reach Signalbox, then retry.",
  },
} as const satisfies Record<string, Reason>;
export type ReasonName = keyof typeof reasons;

const byName = new Map<string, Reason>(Object.entries(reasons));

/** Undefined for a name that a newer runner knows and this release does not. */
export const findReason = (name: string | null | undefined): Reason | undefined => byName.get(name ?? "");
