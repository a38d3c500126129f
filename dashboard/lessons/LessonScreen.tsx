import { useQuery } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { useLocation } from "wouter";
import type { Lesson } from "../../protocol/lessons.ts";
import { isRefusal } from "../api/errors.ts";
import { change, read } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { BackLink } from "../ui/BackLink.tsx";
import { ConfirmButton, Dialog } from "../ui/Dialog.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Pending } from "../ui/Pending.tsx";
import { useParam } from "../ui/param.ts";
import { useMayChange } from "./LessonActions.tsx";
import { LessonCard } from "./LessonCard.tsx";
import { LessonForm } from "./LessonForm.tsx";
import { lessonsPath } from "./words.ts";

export default function LessonScreen({ id }: { id: number }) {
  const { slug } = useBoard();
  const query = useQuery(read("getLesson", { slug, id }));
  const gone = isRefusal(query.error, "not-found") || isRefusal(query.error, "invalid-input");
  return (
    <div className="page one-lesson">
      <BackLink href={lessonsPath(slug)}>All lessons</BackLink>
      {gone ? <Empty title="There is no such lesson">It may have been deleted.</Empty> : <Pending query={query} />}
      {query.data && !gone && (
        <>
          <LessonCard lesson={query.data} />
          <Controls lesson={query.data} />
        </>
      )}
    </div>
  );
}

function Controls({ lesson }: { lesson: Lesson }) {
  const { board: slug, id, scope, state } = lesson;
  const [editing, setEditing] = useParam("edit");
  const [, navigate] = useLocation();
  if (!useMayChange(lesson)) return null;
  const close = () => setEditing("");
  return (
    <div className="row">
      {state !== "proposed" && (
        <ConfirmButton
          button={{ look: "quiet", icon: Trash2, children: "Delete" }}
          question={scope === "workspace" ? "Delete this lesson from every board?" : "Delete this lesson?"}
          consequence="Its count is lost, and it can be proposed or imported again. A retired lesson cannot."
          verb="Delete"
          action={() => change("deleteLesson", { slug, id }).then(() => navigate(lessonsPath(slug)))}
        />
      )}
      {editing && (
        <Dialog wide title="Edit the lesson" onClose={close}>
          <LessonForm lesson={lesson} close={close} />
        </Dialog>
      )}
    </div>
  );
}
