/** Only the steps in view are in the page, so a transcript of any length costs the same to show. */
import "./transcript.css";
import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useEffectEvent, useRef, useState } from "react";
import { plural } from "../../protocol/words.ts";
import { Button } from "../ui/Button.tsx";
import { highlight, rangesOf } from "./highlight.ts";
import { StepView } from "./StepView.tsx";
import type { Step } from "./steps.ts";

const GUESS_PX = 32;
const NEAR_END_PX = 32;

/** The step that a search has come to. */
interface Found {
  index: number;
  words: string;
}

interface StepListProps {
  steps: Step[];
  /** More steps may come. */
  growing: boolean;
  /** Entries after it have only been heard, so a gap among them may yet be filled. */
  storedSeq: number;
  /** Whenever this changes to something, the list shows its end. */
  showEndFor: unknown;
  found?: Found;
  /** Stands in for the steps while there are none. */
  children?: ReactNode;
}

export function StepList({ steps, growing, storedSeq, showEndFor, found, children }: StepListProps) {
  const box = useRef<HTMLDivElement>(null);
  /** By `seq`. It is kept here, since a step that is scrolled away forgets. */
  const [opened, setOpened] = useState<ReadonlyMap<number, boolean>>(new Map());
  const toggle = useCallback((seq: number, open: boolean) => setOpened((was) => new Map(was).set(seq, open)), []);
  const list = useVirtualizer({
    count: steps.length,
    getScrollElement: () => box.current,
    estimateSize: () => GUESS_PX,
    getItemKey: useCallback((index: number) => steps[index]?.entry.seq ?? index, [steps]),
    overscan: 10,
    paddingStart: 8,
    paddingEnd: 8,
    anchorTo: growing ? "end" : "start",
    followOnAppend: true,
    scrollEndThreshold: NEAR_END_PX,
  });

  useEffect(() => {
    if (showEndFor) list.scrollToEnd();
  }, [showEndFor, list]);

  const reveal = useEffectEvent((index: number, words: string) => {
    toggle(steps[index]?.entry.seq ?? -1, true);
    // A step can be taller than the box.
    function showWords(reached: boolean) {
      const step = reached && box.current?.querySelector(`[data-index="${index}"]`);
      const [range] = step ? rangesOf(step, words) : [];
      const frame = box.current?.getBoundingClientRect();
      const place = range?.getBoundingClientRect();
      if (place && frame && place.bottom > frame.bottom) list.scrollBy(place.top - frame.top - frame.height / 2);
    }
    list.scrollToIndex(index, { align: "start", onSettled: showWords });
  });
  const { index: foundIndex, words = "" } = found ?? {};
  useEffect(() => {
    if (foundIndex !== undefined) reveal(foundIndex, words);
  }, [foundIndex, words]);
  useEffect(() => (box.current && words ? highlight(box.current, words) : undefined));

  /** The browser's own glide to an end falls short, as the steps on the way turn out taller than was guessed. */
  function jump(event: KeyboardEvent) {
    if (event.key !== "Home" && event.key !== "End") return;
    event.preventDefault();
    if (event.key === "Home") list.scrollToOffset(0);
    else list.scrollToEnd();
  }

  return (
    <div className="transcript">
      <div
        ref={box}
        className="transcript-steps"
        role="log"
        aria-label="Transcript"
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        onKeyDown={jump}
      >
        {steps.length === 0 && <div className="transcript-blank">{children}</div>}
        <div className="transcript-roll" style={{ height: list.getTotalSize() }} hidden={steps.length === 0}>
          {list.getVirtualItems().map(({ index, key, start }) => {
            const { entry, result, missing } = steps[index] as Step;
            return (
              <div
                key={key}
                ref={list.measureElement}
                className="step"
                data-index={index}
                aria-current={index === foundIndex || undefined}
                style={{ translate: `0 ${start}px` }}
              >
                {missing > 0 && (
                  <p className="step-gap soft small">
                    {plural(missing, "line")}{" "}
                    {growing && entry.seq > storedSeq
                      ? "still on the way"
                      : "left out of the middle of this transcript"}
                  </p>
                )}
                <StepView {...{ entry, result }} live={growing} open={opened.get(entry.seq)} onToggle={toggle} />
              </div>
            );
          })}
        </div>
      </div>
      {steps.length > 0 && !list.isAtEnd() && (
        <Button icon={ArrowDown} onClick={() => list.scrollToEnd()}>
          {growing ? "Follow" : "End"}
        </Button>
      )}
    </div>
  );
}
