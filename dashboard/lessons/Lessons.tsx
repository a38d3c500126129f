import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Download, Plus, Upload } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { LessonScope, LessonState } from "../../protocol/lessons.ts";
import type { Request } from "../../protocol/operations.ts";
import { api, readPages } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useCommands } from "../commands/registry.ts";
import { AgentFilter, FilterSelect, SearchFilter, useFilter } from "../ledger/filtering.tsx";
import { useMe } from "../shell/me.ts";
import { ActionButton, Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Select } from "../ui/Field.tsx";
import { MorePages } from "../ui/Pending.tsx";
import { useParam } from "../ui/param.ts";
import { saveFile } from "../ui/save-file.ts";
import { useSettled } from "../ui/settled.ts";
import { ImportForm } from "./ImportForm.tsx";
import { LessonCard, Marks } from "./LessonCard.tsx";
import { LessonForm } from "./LessonForm.tsx";
import { lessonPath, lessonSignals } from "./words.ts";

const scopes: Record<LessonScope, string> = { agent: "One agent", board: "This board", workspace: "Every board" };
const states = ["accepted", "retired", "rejected", "expired"] as const;

export default function Lessons() {
  const { slug } = useBoard();
  const { canEdit } = useMe();
  const [dialog, setDialog] = useState<"new" | "import">();
  const close = () => setDialog(undefined);
  const download = async () => saveFile(`${slug}-lessons.md`, (await api.exportLessons({ slug })).markdown);
  useCommands("Lessons", [
    canEdit && { title: "Write a lesson", action: () => setDialog("new") },
    canEdit && { title: "Import memory files", action: () => setDialog("import") },
    { title: "Export the lessons", action: download },
  ]);

  return (
    <div className="page">
      <div className="row lessons-head">
        <h2 className="grow">Lessons</h2>
        <ActionButton icon={Download} action={download}>
          Export
        </ActionButton>
        {canEdit && (
          <>
            <Button icon={Upload} onClick={() => setDialog("import")}>
              Import
            </Button>
            <Button look="primary" icon={Plus} onClick={() => setDialog("new")}>
              New lesson
            </Button>
          </>
        )}
      </div>
      <Cards label="Proposed" filter={{ slug, state: "proposed" }} />
      <Cards label="Offered for promotion" filter={{ slug, offered: true, limit: 3 }} />
      <Shelf />
      {dialog && (
        <Dialog wide title={dialog === "new" ? "New lesson" : "Import memory"} onClose={close}>
          {dialog === "new" ? <LessonForm close={close} /> : <ImportForm close={close} />}
        </Dialog>
      )}
    </div>
  );
}

function Cards({ label, filter }: { label: string; filter: Request<"listLessons"> }) {
  const query = useInfiniteQuery(readPages("listLessons", filter));
  if (!query.data?.length && !query.isError) return null;
  return (
    <section className="stack" aria-label={label}>
      {query.data?.map((lesson) => (
        <LessonCard key={lesson.id} lesson={lesson} />
      ))}
      <MorePages query={query} />
    </section>
  );
}

function Shelf() {
  const { slug } = useBoard();
  const [typed] = useParam("q");
  const [, setState] = useParam("state");
  const chosen = useFilter(["state", "scope", "agent"]) as { state?: LessonState; scope?: LessonScope; agent?: string };
  const filter = { slug, state: "accepted" as const, ...chosen, q: useSettled(typed) || undefined };
  const query = useInfiniteQuery({ ...readPages("listLessons", filter), placeholderData: keepPreviousData });

  return (
    <section className="stack" aria-label="All lessons">
      <search className="lesson-filters">
        <SearchFilter />
        <Select
          name="state"
          label="State"
          options={states.map((state) => [state, lessonSignals[state].word])}
          value={filter.state}
          onChange={({ target }) => setState(target.value)}
        />
        <FilterSelect name="scope" label="For" choices={scopes} />
        <AgentFilter />
      </search>
      <ul className="panel rows">
        {query.data?.map((lesson) => (
          <li key={lesson.id} className="lesson-row">
            <div className="grow">
              <Link href={lessonPath(lesson)} className="row-link">
                {lesson.rule}
              </Link>
              {lesson.appliesWhen && <p className="soft small one-line">{lesson.appliesWhen}</p>}
            </div>
            <div className="row">
              <Marks lesson={lesson} />
            </div>
          </li>
        ))}
      </ul>
      {query.data?.length === 0 &&
        (typed || Object.keys(chosen).length > 0 ? (
          <Empty title="No lesson matches">Try other words, or another state.</Empty>
        ) : (
          <Empty title="No lesson is in use yet">
            When you send an agent's work back, or a run fails, the agent may propose one, and you decide whether it is
            kept. Each run is then given those that bear on its ticket.
          </Empty>
        ))}
      <MorePages query={query} />
    </section>
  );
}
