import type { Approval } from "../../protocol/approvals.ts";
import type { Request } from "../../protocol/operations.ts";
import { isRefusal } from "../api/errors.ts";
import { change } from "../api/queries.ts";
import { useAction } from "../ui/action.ts";
import { toastError } from "../ui/toast.ts";

export type Decision = Pick<Request<"decideApproval">, "decision" | "note">;

const TOO_LATE = "Your answer was not recorded: the approval changed or ended after it was shown to you.";

/** Answers the approval as it is shown. */
export const useDecision = ({ board: slug, id, digest }: Approval) =>
  useAction(
    (decision: Decision) => change("decideApproval", { slug, id, digest, ...decision }),
    // A toast, since by then the buttons are gone.
    (error) => toastError(isRefusal(error, "conflict") ? new Error(TOO_LATE) : error),
  );
