import "./lessons.css";
import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import type { Run } from "../../protocol/runs.ts";
import { plural } from "../../protocol/words.ts";
import { read } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { Fold } from "../ui/Fold.tsx";
import { Pending } from "../ui/Pending.tsx";
import { lessonPath } from "./words.ts";

export function GivenLessons({ run }: { run: Run }) {
  if (run.lessonIds.length === 0) return null;
  return (
    <Fold summary={<span className="soft">Given {plural(run.lessonIds.length, "lesson")}</span>}>
      <List run={run} />
    </Fold>
  );
}

function List({ run }: { run: Run }) {
  const query = useQuery(read("listLessons", { slug: useBoard().slug, runId: run.id }));
  if (!query.data) return <Pending query={query} />;
  return (
    <ul className="stack tight given-lessons">
      {run.lessonIds.map((id) => {
        const lesson = query.data.items.find((each) => each.id === id);
        return (
          <li key={id}>
            {lesson ? <Link href={lessonPath(lesson)}>{lesson.rule}</Link> : `Lesson ${id}, deleted since`}
          </li>
        );
      })}
    </ul>
  );
}
