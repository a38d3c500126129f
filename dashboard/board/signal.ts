import type { Board } from "../../protocol/boards.ts";
import { plural } from "../../protocol/words.ts";
import type { Signal } from "../ui/Lamp.tsx";

/** The one thing to know about a board, worst first. */
export function boardSignal(board: Board, halted = board.halts.length > 0): Signal {
  const problems = board.problems.filter(({ severity }) => severity !== "info");
  if (halted) return { aspect: "stop", word: "Halted" };
  if (problems.length > 0) {
    const critical = problems.some(({ severity }) => severity === "critical");
    return { aspect: critical ? "stop" : "caution", word: plural(problems.length, "problem") };
  }
  if (board.jobs.running > 0) return { aspect: "moving", word: `${board.jobs.running} running` };
  if (board.runnersOnline === 0) return { aspect: board.jobs.ready > 0 ? "caution" : "dark", word: "No runner" };
  if (board.jobs.ready > 0) return { aspect: "caution", word: `${board.jobs.ready} waiting` };
  return { aspect: "clear", word: "Clear" };
}
