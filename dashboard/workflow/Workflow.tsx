import "./workflow.css";
import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Stage } from "../../protocol/workflow.ts";
import { change, read } from "../api/queries.ts";
import { SavedNotices } from "../automations/SavedNotices.tsx";
import { automationPath, useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { Pending } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { Switch } from "../ui/Switch.tsx";
import { toastError } from "../ui/toast.ts";

export function Workflow() {
  const { slug } = useBoard();
  const { isAdmin } = useMe();
  const query = useQuery(read("getWorkflow", { slug }));
  const turning = useMutation({
    mutationFn: (enabled: boolean) => change("putWorkflow", { slug, enabled }),
    onError: toastError,
  });
  if (!query.data) return <Pending query={query} />;

  const { enabled, stages } = query.data;
  const on = turning.isPending ? turning.variables : enabled;
  const control = <Switch label="Spec, plan, implement" on={on} disabled={!isAdmin} turn={turning.mutate} />;
  return (
    <>
      <SectionHead title="Spec, plan, implement" action={control}>
        Agree on what will be built, and how, before any code is written. A ticket that you put straight in Todo skips
        this.
      </SectionHead>
      {turning.data && <SavedNotices saved={{ createdMembers: [], notices: turning.data.notices }} />}
      <ol className="panel rows workflow-steps">
        {stages.map((stage) => (
          <StageStep key={`${stage.automationId} ${stage.column}`} stage={stage} />
        ))}
        {stages.length === 0 && (
          <>
            <Step name="Spec">An agent reads related finished work, and writes a spec with its open questions.</Step>
            <Step name="Plan">Once you approve the spec, an agent writes a plan.</Step>
          </>
        )}
        <Step name="The change">Its author and its reviewer are given exactly the text that you approved.</Step>
      </ol>
      <p className="soft small">
        {stages.length === 0
          ? "Switching it on adds two columns and three automations, which you can then edit like any others."
          : "These are ordinary columns and automations. Switching them off keeps them, your edits and every document."}
      </p>
    </>
  );
}

function StageStep({ stage: { automationId, enabled, column, writer, document } }: { stage: Stage }) {
  const link = <Link href={automationPath(useBoard().slug, automationId)}>{automationId}</Link>;
  return (
    <Step name={column} aside={link}>
      {enabled
        ? `For a ticket in this column, ${writer} writes the ${document}. Comment until it is right, then approve it.`
        : "Off: a ticket here starts nothing."}
    </Step>
  );
}

function Step({ name, aside, children }: { name: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <li>
      <div className="grow">
        <div className="row">
          <strong className="grow">{name}</strong>
          <span className="small">{aside}</span>
        </div>
        <p className="soft">{children}</p>
      </div>
    </li>
  );
}
