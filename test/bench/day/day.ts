import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { defaultPolicy } from "../../../protocol/policy.ts";
import { PING_SECONDS } from "../../../protocol/socket.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../../../protocol/time.ts";
import { fileSize } from "../../../protocol/words.ts";
import type { Figure } from "../figure.ts";
import { startWrapped } from "../wrapped.ts";
import { quotas } from "./quotas.ts";
import { openStage, type Part, type Stage } from "./stage.ts";
import { workTicket } from "./ticket.ts";
import { noUsage, type Usage } from "./usage.ts";
import { addMonitors, type Board, openBoard, pinging, polling, signIn, sweeping, watching } from "./workspace.ts";

const BOARDS = 20;
const TICKETS_PER_BOARD = 10;
const DASHBOARD_MS = 8 * HOUR;
/** An eighth of each day is played. Its tickets go to as few boards as gives each the history of a whole day. */
const SCALE = 8;
const PLAYED_MS = DAY / SCALE;
const TICKETS = (BOARDS * TICKETS_PER_BOARD) / SCALE;

type Activities = Record<string, Usage>;

export const day: Figure = {
  target: "a reference day fits the free plan; an idle one takes under 20% of it with the monitors, and 10% without",

  start: () => startWrapped("day/meter/worker.ts"),

  async measure(plane) {
    const site = createServer((_, response) => response.end("Open"));
    await once(site.listen(0, "127.0.0.1"), "listening");
    const siteUrl = `http://127.0.0.1:${(site.address() as AddressInfo).port}/`;
    const days = await playDays(await openStage(plane), siteUrl).finally(() => site.close());

    const rows = {};
    for (const [activity, used] of Object.entries(days.at(-1).activities)) {
      rows[`  ${activity}`] = byQuota(({ billed }) => Math.round(SCALE * billed(used)));
    }
    let holds = true;
    for (const { name, share, activities } of days.toReversed()) {
      const total = ({ billed }) => SCALE * Object.values(activities).reduce((sum, used) => sum + billed(used), 0);
      rows[name] = byQuota((quota) => Math.round(total(quota)));
      rows[`${name}, in %`] = byQuota((quota) => Number(((100 * total(quota)) / quota.free).toFixed(1)));
      holds &&= Object.values(quotas).every((quota) => total(quota) < share * quota.free);
    }
    return { rows, holds };
  },
};

const byQuota = (figureFor: (quota: (typeof quotas)[string]) => number) =>
  Object.fromEntries(Object.entries(quotas).map(([name, quota]) => [name, figureFor(quota)]));

/** One after another on the same workspace, each with the share of a quota that it must stay under. */
async function playDays(stage: Stage, siteUrl: string) {
  const boards: Board[] = [];
  for (let count = 1; count <= BOARDS; count++) boards.push(await openBoard(stage, `Project ${count}`));
  await stage.admin.createChannel({ type: "webhook", name: "Phone", url: siteUrl });
  const session = await signIn(stage);
  const pingUrls: string[] = [];
  const routine = () => [sweeping(stage), ...boards.map(polling), ...pingUrls.map((url) => pinging(stage, url))];

  async function play(parts: Part[]): Promise<Activities> {
    const activities = await stage.play([...routine(), ...parts], PLAYED_MS);
    const socketPings = (BOARDS * PLAYED_MS) / (PING_SECONDS * SECOND);
    return { ...activities, "sockets' pings": { ...noUsage(), socketPings } };
  }

  const bare = await play([]);
  for (const board of boards) pingUrls.push(await addMonitors(stage, board, siteUrl));
  await stage.play(routine(), 15 * MINUTE);
  const monitored = await play([]);

  const work = boards.map(async function* (board, index): Part {
    for (let done = 0; done < Math.min(TICKETS_PER_BOARD, TICKETS - index * TICKETS_PER_BOARD); done++) {
      yield 3 * SECOND;
      yield* workTicket(stage, board, session);
    }
  });
  const busy = await play([...work, watching(stage, session, DASHBOARD_MS / SCALE)]);
  await requireAllWell(stage);
  await reportStorage(stage, boards);
  busy["pruning, a year on"] = await prune(stage, boards);

  return [
    { name: "idle, with no monitors", share: 0.1, activities: bare },
    { name: "idle", share: 0.2, activities: monitored },
    { name: "the reference day", share: 1, activities: busy },
  ];
}

async function reportStorage({ admin }: Stage, boards: Board[]): Promise<void> {
  const [busy, empty] = await Promise.all([0, -1].map((index) => admin.getStorage({ slug: boards.at(index).slug })));
  const added = `${fileSize(busy.transcriptBytes)} of transcripts and ${fileSize(busy.otherBytes - empty.otherBytes)} more`;
  console.log(`An empty board holds ${fileSize(empty.usedBytes)}. Its day's tickets add ${added}.`);
}

/** Once a board is old, each day also deletes what an earlier one wrote. These are the rows that this adds to the sweep. */
async function prune(stage: Stage, boards: Board[]): Promise<Usage> {
  const { admin } = stage;
  for (const { slug } of boards) {
    for (const { id } of (await admin.listMonitors({ slug })).items) await admin.deleteMonitor({ slug, id });
  }
  await stage.skip((defaultPolicy.historyDays + 1) * DAY);
  const sweeps = async () => (await stage.play([sweeping(stage)], HOUR))["the sweep"];
  const [during, after] = [await sweeps(), await sweeps()];

  const { items } = await admin.listJobs({ slug: boards[0].slug });
  if (items.length > 1) throw new Error(`${items.length} jobs were not pruned.`);
  return {
    ...noUsage(),
    objectRowsRead: during.objectRowsRead - after.objectRowsRead,
    objectRowsWritten: during.objectRowsWritten - after.objectRowsWritten,
  };
}

/** A day on which nothing worked would be cheap. */
async function requireAllWell({ admin }: Stage): Promise<void> {
  const { boards } = await admin.getStatus({});
  const done = boards.reduce((sum, { work }) => sum + work.done, 0);
  const up = boards.flatMap(({ monitors }) => monitors).filter(({ state }) => state === "up").length;
  if (done !== TICKETS || up !== 2 * BOARDS) throw new Error(`${done} tickets are done, and ${up} monitors are up.`);
}
