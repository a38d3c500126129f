import type { PublicationState } from "../../protocol/publishing.ts";
import type { Signal } from "../ui/Lamp.tsx";

const signals: Record<PublicationState, Signal> = {
  pending: { aspect: "caution", word: "Waits for approval" },
  approved: { aspect: "dark", word: "Approved" },
  sending: { aspect: "moving", word: "Being sent" },
  unknown: { aspect: "stop", word: "Did it go out?" },
  failed: { aspect: "stop", word: "Did not go out" },
  published: { aspect: "clear", word: "Published" },
  rejected: { aspect: "dark", word: "Rejected" },
  withdrawn: { aspect: "dark", word: "Withdrawn" },
  dropped: { aspect: "dark", word: "Dropped" },
};

export const publicationSignal = (state: PublicationState): Signal => signals[state] ?? { aspect: "dark", word: state };
