import { spawn } from "node:child_process";
import { once } from "node:events";
import { rm } from "node:fs/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { checks, type Findings } from "../chaos/checks.ts";
import { killWhatIsLeft, runStorm, type Storm } from "../chaos/storm.ts";
import { makeTempDir } from "../support/repository.ts";

const broken = (findings: Findings) => Object.keys(checks).filter((name) => checks[name](findings).length > 0);

describe.runIf(process.platform === "linux")("a small storm", () => {
  let folder: string;
  let storm: Storm;
  beforeAll(async () => {
    folder = await makeTempDir();
    storm = await runStorm({ runners: 2, tickets: 5, seed: 1 }, folder);
  }, 300_000);
  afterAll(async () => {
    killWhatIsLeft(folder);
    await rm(folder, { recursive: true });
  });

  test("every guarantee holds while workerd and runners are killed and connections drop", () => {
    const { findings, faults } = storm;
    expect(Object.values(checks).flatMap((check) => check(findings))).toEqual([]);
    expect(findings.tickets).toHaveLength(5);
    expect(faults.map(({ kind }) => kind)).toEqual(
      expect.arrayContaining(["kill workerd", "cut every connection", expect.stringMatching(/^kill a runner/)]),
    );
  });

  const success = ({ runs }: Findings) => runs.find(({ state }) => state === "succeeded");
  const [lost, repeated, twice, unfinished] = Object.keys(checks);
  const harms: [string, string, (findings: Findings) => unknown][] = [
    ["a ticket is gone", lost, ({ tickets }) => tickets.pop()],
    ["an edit is undone", lost, ({ tickets }) => Object.assign(tickets[0], { description: "" })],
    ["a comment is gone", lost, ({ comments }) => comments.pop()],
    ["a claim has another fence", lost, ({ runs }) => runs[0].fence++],
    ["a result is forgotten", lost, (findings) => Object.assign(success(findings), { state: "unknown" })],
    ["a branch has another commit", lost, ({ branches }) => Object.assign(branches, { "signalbox/1": branches.main })],
    ["a ticket is filed twice", repeated, ({ tickets }) => tickets.push(tickets[0])],
    ["a second run succeeds", twice, (findings) => findings.runs.push({ ...success(findings), id: "another" })],
    ["a job is still open", unfinished, ({ jobs }) => Object.assign(jobs[0], { state: "ready" })],
    ["a ticket is blocked", unfinished, ({ tickets }) => Object.assign(tickets[0], { status: "Blocked" })],
  ];

  test.each(harms)("the checks notice when %s", (_, check, harm) => {
    const findings = structuredClone(storm.findings);
    harm(findings);
    expect(broken(findings)).toEqual([check]);
  });

  test("the checks notice when a process is left", async () => {
    const stray = spawn("sleep", ["600"], { cwd: folder, detached: true });
    await once(stray, "spawn");
    const processes = killWhatIsLeft(folder);
    expect(processes.map(({ pid }) => pid)).toEqual([stray.pid]);
    expect(broken({ ...storm.findings, processes })).toEqual(["no process is left"]);
  });
});
