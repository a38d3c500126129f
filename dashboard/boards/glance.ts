import type { BoardStatus, Status } from "../../protocol/status.ts";
import { plural } from "../../protocol/words.ts";
import type { Signal } from "../ui/Lamp.tsx";

export interface Glance extends Signal {
  board: BoardStatus;
  /** How many of the inbox's items are this board's. */
  waiting: number;
}

/** Every board with the one thing to know about it: trouble first, then those that wait for a person, then the busy. */
export function glanceAt(status: Status): Glance[] {
  const { items, unlisted } = status.inbox;
  return status.boards
    .map((board) => {
      const listed = items.filter((item) => item.board === board.slug).length;
      const waiting = listed + (unlisted.find((rest) => rest.board === board.slug)?.count ?? 0);
      return { board, waiting, ...signalOf(board, status) };
    })
    .sort((one, other) => rankOf(one) - rankOf(other) || one.board.name.localeCompare(other.board.name));
}

const UNKNOWN: Signal = { aspect: "dark", word: "Unknown" };
const HALTED: Signal = { aspect: "stop", word: "Halted" };

function rankOf({ aspect, word, waiting }: Glance): number {
  const troubles = [
    aspect === "stop" && word !== HALTED.word,
    word === UNKNOWN.word,
    aspect === "stop",
    aspect === "caution",
  ];
  return [...troubles, waiting > 0, aspect === "moving", aspect === "clear", true].indexOf(true);
}

/** A board gets its copy of the workspace's halt a moment later, so the workspace's own word counts for that one. */
export const isHaltedItself = ({ work }: BoardStatus) => work?.halts.some(({ source }) => source !== "workspace");

function signalOf(board: BoardStatus, { alerting, halt }: Status): Signal {
  const { slug, work, monitors } = board;
  const alerts = alerting?.alerts.filter((alert) => alert.board === slug && alert.severity !== "info") ?? [];
  const down = monitors?.filter(({ state }) => state === "down") ?? [];
  const isCritical = [...alerts, ...down].some(({ severity }) => severity === "critical");
  const trouble = down.length > 0 ? `${plural(down.length, "monitor")} down` : plural(alerts.length, "alert");

  if (isCritical) return { aspect: "stop", word: trouble };
  if (!work) return UNKNOWN;
  if (halt || isHaltedItself(board)) return HALTED;
  if (!alerting || !monitors || monitors.some(({ state }) => state === "unknown")) return UNKNOWN;
  if (alerts.length + down.length > 0) return { aspect: "caution", word: trouble };

  const { ready, running } = work.jobs;
  if (running > 0) return { aspect: "moving", word: `${running} running` };
  if (!work.runners.some(({ state }) => state === "online"))
    return { aspect: ready > 0 ? "caution" : "dark", word: "No runner" };
  return ready > 0 ? { aspect: "caution", word: `${ready} waiting` } : { aspect: "clear", word: "Idle" };
}
