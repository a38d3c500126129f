import type { Change } from "../../protocol/changes.ts";
import { sentence } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { Time } from "../ui/Time.tsx";
import { Commit } from "./Commit.tsx";
import { obstaclesTo, watchSignal } from "./signals.ts";

/** What has become of a change since its merge was asked for. */
export function Progress({ change }: { change: Change }) {
  const { state, request, watch, mergeCommit, mergedAt, revertCommit, revertedAt } = change;
  const waits = obstaclesTo(change).map(({ message }) => sentence(message));
  return (
    <>
      {state === "open" && request && (
        <Notice aspect="moving" title={`${request.by.name} asked for the merge, and it waits.`}>
          {waits.join(" ") || "Another change is ahead of it."}
        </Notice>
      )}
      {watch && (
        <Notice aspect={watchSignal(watch).aspect} title={`${watchSignal(watch).word}.`}>
          {watch.outcome ? (
            watch.detail
          ) : (
            <>
              That ends <Time at={watch.until} /> at the latest.
            </>
          )}
        </Notice>
      )}
      <div className="soft change-history">
        {request?.reason && (
          <p>
            {request.by.name}'s reason to merge: {request.reason}
          </p>
        )}
        {mergeCommit && mergedAt && (
          <p>
            Merged{request && ` by ${request.by.name}`} as <Commit hash={mergeCommit} />, <Time at={mergedAt} />.
          </p>
        )}
        {revertCommit && revertedAt && (
          <p>
            Reverted as <Commit hash={revertCommit} />, <Time at={revertedAt} />.
          </p>
        )}
      </div>
    </>
  );
}
