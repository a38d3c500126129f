import type { CheckBrief, CheckResult, Evidence } from "../../protocol/evidence.ts";
import { limits } from "../../protocol/limits.ts";
import { shorten } from "../../protocol/words.ts";
import { readConfig } from "../agents/config.ts";
import { commitTree } from "../git/capture.ts";
import { type Base, fetchBase } from "../git/clone.ts";
import { combine, forkPoints } from "../git/combine.ts";
import { listChanged, readDiff } from "../git/diff.ts";
import { whySettled } from "../git/landing.ts";
import type { Work } from "../lease/completion.ts";
import type { Run } from "../lease/run.ts";
import { count, fit } from "../text.ts";
import { inTrialWorktree } from "../trial.ts";
import type { Host } from "./host.ts";
import { answerWith } from "./merge.ts";

const PATH_CHARS = 1000;

/** A check's job: what the default branch's own checks make of a change, once it is merged into that branch. */
export async function runCheckJob(run: Run<CheckBrief>, runnersHost: Host): Promise<Work> {
  const { commit, protectedPaths } = run.lease.brief;
  const clone = { ...runnersHost.clone, signal: run.signal };
  const host = { ...runnersHost, clone };
  const base = await fetchBase(clone);
  const settled = await whySettled(clone, base, run.lease.brief);
  if (settled) return answerWith(run, settled);

  const ancestors = await forkPoints(clone, base.commit, commit);
  const [forkPoint = base.commit] = ancestors;
  const { tree, conflicts } = await combine(clone, ancestors, base.commit, commit);
  const merge =
    tree && (await commitTree(clone, "runner", tree, [base.commit, commit], "Merge the change to check it"));
  const checks = merge ? await runChecks(run, host, base, merge) : [];

  // The merge counts too: a file that the default branch has renamed takes the change's edits with it.
  const touched = [
    ...(await listChanged(clone, forkPoint, commit, protectedPaths)),
    ...(merge ? await listChanged(clone, base.commit, merge, protectedPaths) : []),
  ];
  const evidence: Evidence = {
    ...{ commit, base: base.commit, forkPoint, checks, sandboxed: host.sandboxed },
    conflicts: listed(conflicts),
    protectedPaths: listed(touched),
  };
  // After the checks, since the values of the `copy` files are known to be secret only from then on.
  const { patch, omitted } = await readDiff(clone, base.commit, commit, limits.diffChars, run.secrets.mask);
  const diff = { text: fit(patch, limits.diffChars), omitted: listed(omitted) };

  run.keeper.progress.sandboxed = host.sandboxed;
  const end = { outcome: "done" as const, summary: summarise(evidence) };
  return { end, result: { kind: "checked", evidence, diff }, costUsd: 0, denials: [] };
}

async function runChecks({ secrets, transcript }: Run, host: Host, base: Base, merge: string): Promise<CheckResult[]> {
  const config = await readConfig(host.clone, base);
  if (config.checks.length === 0) return [];
  const onOutput = (text: string) => transcript.add({ kind: "output", text });

  return inTrialWorktree(host, base, { commit: merge, config, secrets, onOutput }, async (trial) => {
    for (const text of trial.notices) transcript.add({ kind: "notice", text });
    async function record(command: string): Promise<CheckResult> {
      transcript.add({ kind: "notice", text: `Running ${command}` });
      const { exitCode, output } = await trial.run(command);
      const shown = fit(secrets.mask(command), limits.reasonChars);
      return { command: shown, exitCode, output: fit(output, limits.checkOutputChars) };
    }

    const setup = config.setup && (await record(config.setup));
    if (setup && hasFailed(setup)) return [setup];
    const results = [];
    for (const command of config.checks) results.push(await record(command));
    // Failures first, so that the limit can never make a change look sound.
    return [...results.filter(hasFailed), ...results.filter((each) => !hasFailed(each))].slice(
      0,
      limits.checksPerChange,
    );
  });
}

const hasFailed = ({ exitCode }: CheckResult) => exitCode !== 0;

const listed = (paths: string[]) =>
  [...new Set(paths)].slice(0, limits.pathsListed).map((path) => shorten(path, PATH_CHARS));

function summarise({ conflicts, checks }: Evidence): string {
  if (conflicts.length > 0) return `It conflicts with the default branch in ${count(conflicts.length, "file")}.`;
  if (checks.length === 0) return "The repository has no checks.";
  const failed = checks.filter(hasFailed).length;
  return failed > 0 ? `${count(failed, "check")} failed.` : `${count(checks.length, "check")} passed.`;
}
