import { CircleStop } from "lucide-react";
import { Link } from "wouter";
import type { Job, Wait } from "../../protocol/jobs.ts";
import { change } from "../api/queries.ts";
import { ReleaseButton } from "../board/Brakes.tsx";
import { approvalPath, useBoard } from "../board/context.ts";
import { jobSignal } from "../runs/signals.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { sentence } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { Time } from "../ui/Time.tsx";
import { doerOf } from "./causes.ts";

export function Waiting({ job }: { job: Job }) {
  const wait = job.waitingFor;
  return (
    <Notice
      aspect={jobSignal(job).aspect}
      title={`${doerOf(job)} ${wait ? "cannot start yet" : "is about to start"}.`}
      action={wait && <Remedy wait={wait} />}
    >
      {wait && <WaitReason wait={wait} />}
    </Notice>
  );
}

export function WaitReason({ wait }: { wait: Wait }) {
  return (
    <>
      {sentence(wait.message)}
      {wait.until && (
        <>
          {" "}
          The wait ends <Time at={wait.until} />.
        </>
      )}
    </>
  );
}

/** The one thing that a person can do to end a wait, where there is one. */
export function Remedy({ wait: { brake, approvalId } }: { wait: Wait }) {
  const { slug } = useBoard();
  if (brake) return <ReleaseButton brake={brake} />;
  return (
    approvalId && (
      <Link href={approvalPath(slug, approvalId)} className="button">
        Open approval
      </Link>
    )
  );
}

export function StopButton({ job: { id, state }, label }: { job: Job; label?: string }) {
  const { slug } = useBoard();
  if (!useMe().canEdit || (state !== "ready" && state !== "running")) return null;
  return (
    <ActionButton look="danger" icon={CircleStop} label={label} action={() => change("stopJob", { slug, id })}>
      Stop
    </ActionButton>
  );
}
