import { join } from "node:path";
import { SECOND } from "../../protocol/time.ts";
import { messageOf } from "../../runner/failure.ts";
import { isUnder } from "../../runner/git/capture.ts";
import { startProxy } from "../runner/proxy.ts";
import { killIfThere, listProcesses, type Process } from "../support/processes.ts";
import { createRepository, git } from "../support/repository.ts";
import { writeStandIn } from "../support/stand-in.ts";
import { until } from "../support/until.ts";
import { createBoard } from "./board.ts";
import type { Findings } from "./checks.ts";
import { inflict } from "./faults.ts";
import { startFleet } from "./fleet.ts";
import { openJournal } from "./journal.ts";
import { type Fault, type Size, scheduleFaults } from "./schedule.ts";
import { startServer } from "./server.ts";

/** It leaves a child behind in a session of its own, as a dev server would be, and makes a change that is new each time. */
const agentsWork = "setsid sleep 3600 </dev/null >/dev/null 2>&1 & echo $$ >>work.txt; sleep 1";

/** A reaper takes a moment after its runner has gone. */
const GRACE_MS = 10 * SECOND;

export interface Storm {
  findings: Findings;
  /** Those that found their victim. */
  faults: Fault[];
}

/** Works the tickets through the faults, lets the rest finish in peace, and stops everything. All of it runs in `folder`. */
export async function runStorm(size: Size, folder: string, onFiled = (_ticket: number) => {}): Promise<Storm> {
  const repository = await createRepository(folder);
  const claude = await writeStandIn(folder, agentsWork);
  const journal = openJournal(join(folder, "journal.jsonl"));

  async function work() {
    const server = await startServer(folder);
    const proxy = Object.assign(await startProxy(server.url), { onReply: journal.hear });
    let fleet: ReturnType<typeof startFleet> | undefined;
    try {
      const board = await createBoard(server, proxy.url);
      const settings = { url: proxy.url, token: board.runnerToken, repo: repository.dir, claude, folder, slots: 1 };
      fleet = startFleet(size.runners, settings);
      const { faults, troubles } = await weather(size, board, { server, proxy, fleet }, onFiled);
      return { faults, troubles: [...troubles, ...fleet.crashes], ...(await board.read()) };
    } finally {
      await fleet?.stop();
      proxy.close();
      await server.stop();
    }
  }

  const { faults, ...board } = await work();
  const processes = await until("all have ended", () => processesIn(folder).length === 0, GRACE_MS).then(
    () => [],
    () => killWhatIsLeft(folder),
  );
  const refs = await git(repository.origin, "for-each-ref", "--format=%(refname:short) %(objectname)", "refs/heads");
  const branches = Object.fromEntries(refs.split("\n").map((line) => line.split(" ")));
  return { faults, findings: { ...board, journal: journal.entries, branches, processes } };
}

/** Tickets are filed as fast as they are worked, so that faults meet people's writes and runners' alike. */
async function weather(
  size: Size,
  board: Awaited<ReturnType<typeof createBoard>>,
  victims: Omit<Parameters<typeof inflict>[1], "isFinished">,
  onFiled: (ticket: number) => void,
) {
  const schedule = Map.groupBy(await scheduleFaults(size), ({ ticket }) => ticket);
  const [faults, troubles, passing] = [[] as Fault[], [] as string[], [] as Promise<unknown>[]];
  const noteTrouble = (error: unknown) => troubles.push(messageOf(error));
  let isFiling = true;
  const isFinished = async () => !isFiling && (await board.openJobs()) === 0;

  async function fileAll() {
    for (let ticket = 1; ticket <= size.tickets; ticket++) {
      await until("the runners catch up", async () => (await board.openJobs()) < 2 * size.runners);
      for (const fault of schedule.get(ticket) ?? []) {
        passing.push(inflict(fault, { ...victims, isFinished }).then((hit) => hit && faults.push(fault), noteTrouble));
      }
      await board.file(ticket);
      onFiled(ticket);
    }
  }

  await fileAll().catch(noteTrouble);
  isFiling = false;
  await Promise.all(passing);
  await until("no job is open", isFinished).catch(noteTrouble);
  return { faults, troubles };
}

/** Whatever was started here has its working folder here too, even once its parent is gone. */
const processesIn = (folder: string) => listProcesses().filter((each) => isUnder(each.folder, [folder]));

/** Gives what it had to kill. */
export function killWhatIsLeft(folder: string): Process[] {
  const left = processesIn(folder);
  for (const { pid } of left) killIfThere(pid);
  return left;
}
