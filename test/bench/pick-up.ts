import { once } from "node:events";
import WebSocket from "ws";
import { PING, PING_SECONDS, PONG, socketPath } from "../../protocol/socket.ts";
import { SECOND } from "../../protocol/time.ts";
import { startControlPlane } from "../support/control-plane.ts";
import { type Figure, interleave, percentile, rounded } from "./figure.ts";
import { startFloor } from "./floor.ts";
import { productOn, runnerOn, type Side, ticket } from "./side.ts";

/** A board with a connected runner. Each sample is the time from sending the move to having read the lease. */
async function connect(side: Side, slug: string) {
  const { token, claim, complete } = await runnerOn(side, slug);
  const socket = new WebSocket(side.url + socketPath(slug, "bench"), { headers: { Authorization: `Bearer ${token}` } });
  socket.on("message", (message) => String(message) !== PONG && socket.emit("work"));
  await once(socket, "open");
  const pings = setInterval(() => socket.send(PING), PING_SECONDS * SECOND);
  socket.once("close", () => clearInterval(pings));

  return async function sample() {
    const { id } = await side.api.createTicket({ slug, ...ticket });
    const leased = once(socket, "work").then(async () => ({ lease: await claim(), at: performance.now() }));
    const start = performance.now();
    const [{ lease, at }] = await Promise.all([leased, side.api.updateTicket({ slug, id, status: "Todo" })]);
    await complete(lease);
    return at - start;
  };
}

/** Each round is on the next of so many boards. */
async function connectMany(side: Side, count: number) {
  const boards = [];
  for (let index = 0; index < count; index++) boards.push(await connect(side, `board-${index}`));
  return (round: number): Promise<number> => boards[round % count]();
}

export const pickUp: Figure = {
  target: "from a move to Todo to the lease in the runner's hands takes at most twice the floor, at p50 and p99",

  async measure(plane) {
    await using floor = await startFloor();
    const times = await interleave(
      { warmUp: 500, rounds: 1000, inARow: 20 },
      { product: await connect(await productOn(plane), "one"), floor: await connect(floor, "one") },
    );
    const row = (share: number) => {
      const [ms, floorMs] = [percentile(times.product, share), percentile(times.floor, share)];
      return { ms: rounded(ms), "floor, ms": rounded(floorMs), "× the floor": rounded(ms / floorMs) };
    };
    const rows = { p50: row(0.5), p99: row(0.99) };
    return { rows, holds: Object.values(rows).every((each) => each["× the floor"] <= 2) };
  },
};

export const manyBoards: Figure = {
  target: "with 200 boards and connected runners, pick-up takes at most 1.5 times as long as with 20",

  async measure(plane) {
    await using stack = new AsyncDisposableStack();
    const second = stack.adopt(await startControlPlane(), ({ stop }) => stop());
    const times = await interleave(
      { warmUp: 200, rounds: 200, inARow: 20 },
      {
        20: await connectMany(await productOn(plane), 20),
        200: await connectMany(await productOn(second), 200),
        floor20: await connectMany(stack.use(await startFloor()), 20),
        floor200: await connectMany(stack.use(await startFloor()), 200),
      },
    );
    const row = (few: number[], many: number[]) => {
      const [fewMs, manyMs] = [percentile(few, 0.5), percentile(many, 0.5)];
      return { "20 boards, ms": rounded(fewMs), "200 boards, ms": rounded(manyMs), "×": rounded(manyMs / fewMs) };
    };
    const rows = { "pick-up, p50": row(times[20], times[200]), floor: row(times.floor20, times.floor200) };
    return { rows, holds: rows["pick-up, p50"]["×"] <= 1.5 };
  },
};
