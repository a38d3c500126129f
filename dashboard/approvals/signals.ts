import type { ApprovalState } from "../../protocol/approvals.ts";
import type { Signal } from "../ui/Lamp.tsx";

export const approvalSignals: Record<ApprovalState, Signal> = {
  pending: { aspect: "caution", word: "Waits for approval" },
  approved: { aspect: "clear", word: "Approved" },
  rejected: { aspect: "stop", word: "Rejected" },
  expired: { aspect: "dark", word: "Expired" },
  withdrawn: { aspect: "dark", word: "Withdrawn" },
};
