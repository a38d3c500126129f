import { FileDiff, GitMerge, RotateCw } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import type { Change } from "../../protocol/changes.ts";
import { change as send } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton, Button } from "../ui/Button.tsx";
import { ConfirmButton, DialogButton } from "../ui/Dialog.tsx";
import { Input } from "../ui/Field.tsx";
import { Form } from "../ui/Form.tsx";
import { sentence, shortCommit } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import type { OnTicket } from "./Changes.tsx";
import { RevertButton } from "./RevertButton.tsx";
import { obstaclesTo } from "./signals.ts";

const DiffDrawer = lazy(() => import("./diff/DiffDrawer.tsx"));

export function Controls({ change, ticket, job }: OnTicket) {
  const { slug } = useBoard();
  const { canEdit } = useMe();
  const [isReading, setReading] = useState(false);
  const { id, state } = change;
  return (
    <div className="row change-controls">
      {canEdit && state === "open" && <MergeButton change={change} />}
      {change.evidence && (
        <Button icon={FileDiff} aria-haspopup="dialog" onClick={() => setReading(true)}>
          Read the diff
        </Button>
      )}
      {canEdit && state === "open" && !job && (
        <ActionButton icon={RotateCw} action={() => send("recheckChange", { slug, id })}>
          Check again
        </ActionButton>
      )}
      {canEdit && state === "open" && (
        <ConfirmButton
          button={{ children: "Close change" }}
          question="Close this change?"
          consequence="It will not be merged. Its branch stays, and later work on the ticket starts a new change."
          verb="Close change"
          action={() => send("closeChange", { slug, id })}
        />
      )}
      {canEdit && state === "merged" && <RevertButton id={id} ticketId={ticket.id} />}
      {isReading && (
        <Suspense>
          <DiffDrawer change={change} ticket={ticket} onClose={() => setReading(false)} />
        </Suspense>
      )}
    </div>
  );
}

function MergeButton({ change }: { change: Change }) {
  const { slug } = useBoard();
  const { id, head, request } = change;
  const needs = new Set(obstaclesTo(change).map(({ passedBy }) => passedBy));
  const button = { look: "primary", icon: GitMerge, children: "Merge" } as const;

  if (needs.has("nothing")) return <Button {...button} disabled />;
  if (needs.has("reason")) {
    return (
      <DialogButton title="Merge all the same?" button={{ icon: GitMerge, children: "Merge…" }}>
        {(close) => <ReasonForm change={change} close={close} />}
      </DialogButton>
    );
  }
  return !request && <ActionButton {...button} action={() => send("mergeChange", { slug, id, commit: head })} />;
}

function ReasonForm({ change: { id, head, gate }, close }: { change: Change; close: () => void }) {
  const { slug } = useBoard();
  // The reason is about the commit that was on screen, even if another is pushed while it is being typed.
  const [commit] = useState(head);
  return (
    <Form
      submit={`Merge ${shortCommit(commit)}`}
      onCancel={close}
      onSubmit={(fields) => send("mergeChange", { slug, id, commit, reason: fields.text("reason") }).then(close)}
    >
      {gate.map(
        ({ kind, met, passedBy, message }) =>
          !met && passedBy === "reason" && <Notice key={kind} aspect="caution" title={sentence(message)} />,
      )}
      <Input name="reason" label="Reason" hint="It is kept on the ticket, with your name." required autoFocus />
    </Form>
  );
}
