import type { Lesson, LessonState } from "../../protocol/lessons.ts";
import type { Signal } from "../ui/Lamp.tsx";

export const lessonSignals: Record<LessonState, Signal> = {
  proposed: { aspect: "caution", word: "Proposed" },
  accepted: { aspect: "clear", word: "In use" },
  retired: { aspect: "dark", word: "Retired" },
  rejected: { aspect: "stop", word: "Rejected" },
  expired: { aspect: "dark", word: "Expired" },
};

export const ownerOf = ({ agent, scope }: Lesson) => agent ?? (scope === "workspace" ? "every board" : "every agent");

export const lessonsPath = (slug: string) => `/boards/${slug}/lessons`;
export const lessonPath = ({ board, id }: Lesson) => `${lessonsPath(board)}/${id}`;

/** Names a lesson as it was shown, so that a change to one that has moved on is refused. */
export const asShown = ({ board, id, revision }: Lesson) => ({ slug: board, id, ifRevision: revision });
