import "./documents.css";
import { useQuery } from "@tanstack/react-query";
import { NotebookText, Pencil } from "lucide-react";
import { change, read } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { Button } from "../ui/Button.tsx";
import { DialogButton } from "../ui/Dialog.tsx";
import { Pending } from "../ui/Pending.tsx";
import { Time } from "../ui/Time.tsx";
import { RevisionForm, useRevising } from "./RevisionForm.tsx";

export function NotebookButton({ agent }: { agent: string }) {
  const title = `Notebook of ${agent}`;
  return (
    <DialogButton title={title} wide button={{ look: "quiet", icon: NotebookText, label: title }}>
      {() => <Notebook name={agent} />}
    </DialogButton>
  );
}

function Notebook({ name }: { name: string }) {
  const { slug } = useBoard();
  const { canEdit } = useMe();
  const query = useQuery(read("getNotebook", { slug, name }));
  const revising = useRevising(`${slug}/notebooks/${name}`);
  const current = query.data;
  if (!current) return <Pending query={query} />;

  if (canEdit && revising.draft !== null) {
    const save = (body: string, ifRevision: number) => change("putNotebook", { slug, name, body, ifRevision });
    return <RevisionForm label="Notes" {...{ current, revising, save }} />;
  }

  const { body, author, updatedAt } = current;
  return (
    <>
      <div className="row">
        <p className="soft grow">
          {name} is given these notes in each prompt, and may rewrite them.{" "}
          {author && updatedAt && (
            <>
              Last written by {author.name}, <Time at={updatedAt} />.
            </>
          )}
        </p>
        {canEdit && (
          <Button icon={Pencil} onClick={() => revising.begin(body)}>
            Edit
          </Button>
        )}
      </div>
      {/* As plain text, since Markdown could hide from a person some of what the agent reads. */}
      <p className="panel padded notebook">{body || <span className="soft">Nothing is noted yet.</span>}</p>
    </>
  );
}
