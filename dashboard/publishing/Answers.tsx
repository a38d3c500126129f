import { Check, RotateCw, Undo2, X } from "lucide-react";
import type { Publication } from "../../protocol/publishing.ts";
import { change } from "../api/queries.ts";
import { useAction } from "../ui/action.ts";
import { Button, type ButtonProps, isSecondClick } from "../ui/Button.tsx";
import { toastError } from "../ui/toast.ts";

type Answer = Pick<ButtonProps, "icon" | "look"> & { verb: string; send: () => Promise<unknown> };

function answersTo({ id, digest, state }: Publication, note: string | undefined): Answer[] {
  const decide = (decision: "approved" | "rejected") => () =>
    change("decidePublication", { id, digest, decision, note });
  const settle = (answer: "went-out" | "send-again" | "drop") => () =>
    change("settlePublication", { id, digest, answer });
  const drop = { verb: "Drop", icon: X, look: "danger", send: settle("drop") } as const;
  const sendAgain = { verb: "Send again", icon: RotateCw, send: settle("send-again") };
  switch (state) {
    case "pending":
      return [
        { verb: "Reject", icon: X, look: "danger", send: decide("rejected") },
        { verb: "Approve", icon: Check, look: "primary", send: decide("approved") },
      ];
    case "approved":
    case "sending":
      return [{ verb: "Withdraw", icon: Undo2, send: () => change("withdrawPublication", { id }) }];
    case "unknown":
      return [drop, sendAgain, { verb: "It went out", icon: Check, send: settle("went-out") }];
    case "failed":
      return [drop, sendAgain];
    default:
      return [];
  }
}

/** Each answers the item as it is shown, and one at a time. */
export function Answers({ item, note, onAnswer }: { item: Publication; note?: string; onAnswer?: () => void }) {
  const { run, isPending } = useAction((send: Answer["send"]) => send(), toastError);
  function give(send: Answer["send"]) {
    onAnswer?.();
    run(send);
  }
  return answersTo(item, note).map(({ verb, send, ...button }) => (
    <Button key={verb} {...button} aria-disabled={isPending} onClick={(event) => isSecondClick(event) || give(send)}>
      {verb}
    </Button>
  ));
}
