import { ChevronDown, ChevronUp, Download } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import { limits } from "../../protocol/limits.ts";
import type { Run } from "../../protocol/runs.ts";
import { useBoard } from "../board/context.ts";
import { useCommands } from "../commands/registry.ts";
import { Button } from "../ui/Button.tsx";
import { Input } from "../ui/Field.tsx";
import { Pending } from "../ui/Pending.tsx";
import { saveFile } from "../ui/save-file.ts";
import { useSettled } from "../ui/settled.ts";
import { useRunLog } from "./log.ts";
import { asPlainText, findSteps } from "./plain-text.ts";
import { ReplayBar } from "./ReplayBar.tsx";
import type { Position } from "./replay.ts";
import { StepList } from "./StepList.tsx";
import { type Step, toSteps } from "./steps.ts";
import { whyBlank } from "./Transcript.tsx";

/** A run's whole transcript, to replay, search and save. */
export function Player({ run }: { run: Run }) {
  const { slug } = useBoard();
  const { stored, entries, storedSeq } = useRunLog(slug, run);
  const [position, setPosition] = useState<Position | null>(null);
  const [moves, setMoves] = useState(0);
  const shown = position?.shown;
  const steps = useMemo(() => toSteps(entries.slice(0, shown)), [entries, shown]);
  const search = useSearch(steps);
  const finder = useRef<HTMLInputElement>(null);
  const live = run.state === "running";

  function move(next: Position | null) {
    setPosition(next);
    if (next?.shown !== shown) setMoves(moves + 1);
  }
  const download = () => saveFile(`${slug}-run-${run.id}.txt`, asPlainText(entries));
  useCommands("Transcript", [
    { title: "Find in the transcript", key: "f", action: () => finder.current?.select() },
    { title: "Download the transcript", action: download },
  ]);

  return (
    <section className="player panel padded stack" aria-label="Whole transcript">
      <search className="finder row">
        <h3 className="grow wide-only">Transcript</h3>
        <Input
          ref={finder}
          name="find"
          label="Find in the transcript"
          hideLabel
          type="search"
          placeholder="Find"
          maxLength={limits.searchChars}
          value={search.typed}
          onChange={({ target }) => {
            search.type(target.value);
            setPosition(null);
          }}
          onKeyDown={({ key, shiftKey, nativeEvent }) =>
            key === "Enter" && !nativeEvent.isComposing && search.turn(shiftKey ? -1 : 1)
          }
        />
        <output className="soft small">{search.tally}</output>
        <Button look="quiet" icon={ChevronUp} label="Previous match" onClick={() => search.turn(-1)} />
        <Button look="quiet" icon={ChevronDown} label="Next match" onClick={() => search.turn(1)} />
        <Button icon={Download} label="Download" disabled={!stored.isSuccess} onClick={download} />
      </search>
      <Pending query={stored} />
      <StepList
        {...{ steps, storedSeq }}
        growing={live || position !== null}
        showEndFor={moves || (live && stored.isSuccess)}
        found={position === null ? search.found : undefined}
      >
        {stored.isSuccess && whyBlank(run)}
      </StepList>
      {entries.length > 0 && <ReplayBar {...{ entries, position }} onMove={move} />}
    </section>
  );
}

function useSearch(steps: Step[]) {
  const [typed, type] = useState("");
  const words = useSettled(typed.trim());
  const matches = useMemo(() => findSteps(steps, words), [steps, words]);
  const [chosen, choose] = useState({ words, at: 0 });
  const at = chosen.words === words ? Math.min(chosen.at, Math.max(0, matches.length - 1)) : 0;
  const index = matches[at];
  const tally =
    index === undefined ? "No match" : `${(at + 1).toLocaleString("en")} of ${matches.length.toLocaleString("en")}`;
  return {
    typed,
    type,
    turn: (by: number) => matches.length > 0 && choose({ words, at: (at + by + matches.length) % matches.length }),
    tally: words && tally,
    found: index === undefined ? undefined : { index, words },
  };
}
