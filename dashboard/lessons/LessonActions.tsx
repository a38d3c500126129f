import { Archive, ArchiveRestore, Check, Pencil, X } from "lucide-react";
import type { Lesson } from "../../protocol/lessons.ts";
import { change } from "../api/queries.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { DialogButton } from "../ui/Dialog.tsx";
import { LessonForm } from "./LessonForm.tsx";
import { PromoteButton } from "./Promotion.tsx";
import { asShown } from "./words.ts";

export function useMayChange({ scope }: Lesson): boolean {
  const { canEdit, seesEveryBoard } = useMe();
  return canEdit && (scope !== "workspace" || seesEveryBoard);
}

export function LessonActions({ lesson }: { lesson: Lesson }) {
  if (!useMayChange(lesson)) return null;
  const shown = asShown(lesson);
  const edit = (
    <DialogButton wide title="Edit the lesson" button={{ icon: Pencil, children: "Edit" }}>
      {(close) => <LessonForm lesson={lesson} close={close} />}
    </DialogButton>
  );
  if (lesson.state === "proposed") {
    return (
      <div className="lesson-actions">
        <ActionButton look="danger" icon={X} action={() => change("decideLesson", { ...shown, decision: "rejected" })}>
          Reject
        </ActionButton>
        {edit}
        <ActionButton
          look="primary"
          icon={Check}
          action={() => change("decideLesson", { ...shown, decision: "accepted" })}
        >
          Accept
        </ActionButton>
      </div>
    );
  }
  const isInUse = lesson.state === "accepted";
  return (
    <div className="lesson-actions">
      <ActionButton
        icon={isInUse ? Archive : ArchiveRestore}
        action={() => change("updateLesson", { ...shown, state: isInUse ? "retired" : "accepted" })}
      >
        {isInUse ? "Retire" : "Restore"}
      </ActionButton>
      {edit}
      {isInUse && lesson.scope !== "workspace" && <PromoteButton lesson={lesson} />}
    </div>
  );
}
