import "./sparkline.css";
import type { Monitor } from "../../protocol/monitors.ts";
import { resultSignals } from "./describe.ts";

interface SparklineProps {
  /** Oldest first. */
  points: Monitor["recent"];
  /** How many bars fit. The newest is always at the right. */
  slots: number;
}

/** A bar's height is its duration. Only a failure reaches the top, so that colour is not the only cue. */
export function Sparkline({ points, slots }: SparklineProps) {
  const shown = points.filter(({ result }) => result !== "start" && result !== "log").slice(-slots);
  const longestMs = Math.max(1, ...shown.map(({ result, durationMs }) => (result === "up" ? (durationMs ?? 0) : 0)));
  const failures = shown.filter(({ result }) => result === "down").length;

  function heightOf({ result, durationMs }: SparklineProps["points"][number]): number {
    if (result !== "up") return result === "down" ? 100 : 15;
    return durationMs === null ? 45 : 15 + (55 * durationMs) / longestMs;
  }

  const bars = Array.from({ length: slots }, (_, slot) => {
    const point = shown[slot - slots + shown.length];
    return { slot, height: point ? heightOf(point) : 6, aspect: point && resultSignals[point.result].aspect };
  });
  return (
    <svg
      className="sparkline"
      viewBox={`0 0 ${slots} 100`}
      preserveAspectRatio="none"
      role="img"
      aria-label={shown.length > 0 ? `${failures} of the last ${shown.length} failed` : "No history yet"}
    >
      {bars.map(({ slot, height, aspect }) => (
        <rect key={slot} x={slot} y={100 - height} width={0.7} height={height} data-aspect={aspect} />
      ))}
    </svg>
  );
}
