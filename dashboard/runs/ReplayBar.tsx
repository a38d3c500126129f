import { Pause, Play, StepBack, StepForward } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import type { LogEntry } from "../../protocol/logs.ts";
import { useCommands } from "../commands/registry.ts";
import { Button } from "../ui/Button.tsx";
import { Check } from "../ui/Check.tsx";
import { Select } from "../ui/Field.tsx";
import { advance, atEntry, atTime, clockFace, lengthMs, type Position } from "./replay.ts";

const TICK_MS = 100;
const LONGEST_PAUSE_MS = 1500;
const speeds = [1, 2, 4, 16, 64].map((speed) => [String(speed), `${speed}×`] as const);

interface ReplayProps {
  entries: LogEntry[];
  /** Null is the end, which moves on while the run is live. */
  position: Position | null;
  onMove(position: Position | null): void;
}

export function ReplayBar({ entries, position, onMove }: ReplayProps) {
  const [playing, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(4);
  const [skipsPauses, setSkipsPauses] = useState(true);
  const now = position ?? atEntry(entries, entries.length);
  const totalMs = lengthMs(entries);

  function moveTo(next: Position) {
    const isEnd = next.shown >= entries.length;
    onMove(isEnd ? null : next);
    if (isEnd) setPlaying(false);
  }
  function step(by: number) {
    setPlaying(false);
    moveTo(atEntry(entries, now.shown + by));
  }
  function playOrPause() {
    setPlaying(!playing);
    if (!playing && position === null) moveTo(atEntry(entries, 1));
  }

  const tick = useEffectEvent((elapsedMs: number) =>
    moveTo(advance(entries, now, elapsedMs * speed, skipsPauses ? LONGEST_PAUSE_MS * speed : Infinity)),
  );
  useEffect(() => {
    if (!playing) return;
    let lastMs = performance.now();
    const timer = setInterval(() => {
      const sinceMs = lastMs;
      lastMs = performance.now();
      tick(lastMs - sinceMs);
    }, TICK_MS);
    return () => clearInterval(timer);
  }, [playing]);

  useCommands("Replay", [
    { title: "Play or pause", key: "p", action: playOrPause },
    { title: "Step back", key: ",", keyOnly: true, action: () => step(-1) },
    { title: "Step forward", key: ".", keyOnly: true, action: () => step(1) },
  ]);

  const clock = `${clockFace(now.clockMs)} / ${clockFace(totalMs)}`;
  return (
    <section className="replay row" aria-label="Replay">
      <Button look="primary" icon={playing ? Pause : Play} label={playing ? "Pause" : "Play"} onClick={playOrPause} />
      <Button icon={StepBack} label="Step back" aria-disabled={now.shown <= 1} onClick={() => step(-1)} />
      <Button icon={StepForward} label="Step forward" aria-disabled={position === null} onClick={() => step(1)} />
      <input
        type="range"
        aria-label="Time"
        aria-valuetext={clock}
        max={totalMs}
        step="any"
        value={now.clockMs}
        onChange={({ target }) => moveTo(atTime(entries, target.valueAsNumber))}
      />
      <span className="replay-clock soft small">{clock}</span>
      <Select
        name="speed"
        label="Speed"
        hideLabel
        options={speeds}
        value={speed}
        onChange={({ target }) => setSpeed(Number(target.value))}
      />
      <Check label="Skip pauses" checked={skipsPauses} onChange={({ target }) => setSkipsPauses(target.checked)} />
    </section>
  );
}
