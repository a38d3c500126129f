import type { Cost } from "../../protocol/insight.ts";
import { nameUnknown } from "../../protocol/insight-words.ts";
import { usd } from "../ui/format.ts";

/** "$0.00" would pass off what is not known as free. */
export const knownCost = ({ runs, costUsd, unknownRuns }: Cost) =>
  unknownRuns > 0 && unknownRuns === runs && costUsd === 0 ? "Unknown" : usd(costUsd);

/** Follows a count of runs. */
export const withReserved = (cost: Cost) =>
  cost.unknownRuns > 0 ? `, with ${usd(cost.reservedUsd)} reserved for ${nameUnknown(cost)}` : "";
