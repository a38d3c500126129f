import { Undo2 } from "lucide-react";
import type { Change } from "../../protocol/changes.ts";
import { change } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { ConfirmButton } from "../ui/Dialog.tsx";

export function RevertButton({ id, ticketId }: Pick<Change, "id" | "ticketId">) {
  const { slug } = useBoard();
  return (
    <ConfirmButton
      button={{ look: "danger", icon: Undo2, children: "Revert" }}
      question={`Revert #${ticketId}?`}
      consequence="A new commit takes this change out of the default branch, with no checks or review, and the canaries watch the result. To bring it back, the ticket needs a new change."
      verb="Revert"
      action={() => change("revertChange", { slug, id })}
    />
  );
}
