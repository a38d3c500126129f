import { ArrowDown } from "lucide-react";
import { Fragment, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { Run } from "../../protocol/runs.ts";
import { plural } from "../../protocol/words.ts";
import { useBoard } from "../board/context.ts";
import { Button } from "../ui/Button.tsx";
import { Pending } from "../ui/Pending.tsx";
import { useRunLog } from "./log.ts";
import { StepView } from "./StepView.tsx";
import { toSteps } from "./steps.ts";

const WINDOW_STEPS = 200;
const NEAR_END_PX = 32;

export function Transcript({ run }: { run: Run }) {
  const { stored, entries, storedSeq } = useRunLog(useBoard().slug, run);
  const steps = useMemo(() => toSteps(entries), [entries]);
  const live = run.state === "running";
  const box = useRef<HTMLDivElement>(null);
  /** Null follows the tail. Otherwise the first step shown is pinned, so that nothing moves under the reader. */
  const [pinned, setPinned] = useState<number | null>(null);
  const first = pinned ?? Math.max(0, steps.length - WINDOW_STEPS);

  useLayoutEffect(() => {
    if (pinned === null && steps.length > 0) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [pinned, steps]);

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
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
          setPinned(scrollHeight - scrollTop - clientHeight < NEAR_END_PX ? null : first)
        }
      >
        <Pending query={stored} />
        {first > 0 && (
          <Button look="quiet" onClick={() => setPinned(Math.max(0, first - WINDOW_STEPS))}>
            Show earlier steps ({first.toLocaleString("en")})
          </Button>
        )}
        {steps.slice(first).map(({ entry, result, missing }) => (
          <Fragment key={entry.seq}>
            {missing > 0 && (
              <p className="step-gap soft small">
                {plural(missing, "line")}{" "}
                {live && entry.seq > storedSeq ? "still on the way" : "left out of the middle of this transcript"}
              </p>
            )}
            <StepView entry={entry} result={result} live={live} />
          </Fragment>
        ))}
        {stored.isSuccess && steps.length === 0 && (
          <p className="soft">{live ? "Waiting for output…" : "This run left no transcript."}</p>
        )}
      </div>
      {live && pinned !== null && (
        <Button icon={ArrowDown} onClick={() => setPinned(null)}>
          Follow
        </Button>
      )}
    </div>
  );
}
