import "./documents.css";
import { useQuery } from "@tanstack/react-query";
import { GitCompare } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { DocumentText } from "../../protocol/workflow.ts";
import { read } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { Markdown } from "../markdown/Markdown.tsx";
import { Button } from "../ui/Button.tsx";
import { Select } from "../ui/Field.tsx";
import { Pending } from "../ui/Pending.tsx";
import { WordDiff } from "./WordDiff.tsx";

interface RevisionTextProps extends DocumentText {
  ticketId: number;
  /** Shown before the controls. */
  children?: ReactNode;
}

/** One revision of a document: its text, or what has changed in it since any earlier one. */
export function RevisionText({ ticketId: id, name, revision, body, children }: RevisionTextProps) {
  const { slug } = useBoard();
  const [comparing, setComparing] = useState(false);
  const [chosen, choose] = useState(Infinity);
  const since = Math.min(chosen, revision - 1);
  const showsChanges = comparing && since > 0;
  const earlier = useQuery({ ...read("getDocument", { slug, id, name, revision: since }), enabled: showsChanges });

  const options = Array.from({ length: revision - 1 }, (_, index) => String(revision - 1 - index)).map(
    (each) => [each, `Since revision ${each}`] as const,
  );
  return (
    <>
      <div className="row document-tools">
        {children}
        {since > 0 && (
          <Button icon={GitCompare} onClick={() => setComparing(!comparing)}>
            {comparing ? "Show text" : "Show changes"}
          </Button>
        )}
        {showsChanges && options.length > 1 && (
          <Select
            {...{ name: "since", label: "Compare with", hideLabel: true, options, value: since }}
            onChange={({ target }) => choose(Number(target.value))}
          />
        )}
      </div>
      {showsChanges ? <Pending query={earlier} /> : <Markdown text={body} />}
      {showsChanges && earlier.data && <WordDiff before={earlier.data.body} after={body} />}
    </>
  );
}
