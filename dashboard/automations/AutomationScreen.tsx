import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import type { Automation } from "../../protocol/automations.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { automationPath, automationsPath, useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { AdminForm } from "../ui/AdminForm.tsx";
import { BackLink } from "../ui/BackLink.tsx";
import { Button } from "../ui/Button.tsx";
import { ConfirmButton } from "../ui/Dialog.tsx";
import { Empty } from "../ui/Empty.tsx";
import { DryRun } from "./DryRun.tsx";
import { Firings } from "./Firings.tsx";
import { fileOf, type Saved, type Stored, saveFile, useEdits } from "./file.ts";
import { AutomationFields, blank, type Draft } from "./forms/AutomationFields.tsx";
import { ImproverTurn } from "./ImproverTurn.tsx";
import { SavedNotices } from "./SavedNotices.tsx";
import { Webhook } from "./Webhook.tsx";

/** Without an id, a new automation. Its first save gives it one, and what that save said outlives the change. */
export function AutomationScreen({ stored, id }: { stored: Stored; id: string | null }) {
  const [saved, setSaved] = useState<Saved>();
  return (
    <div className="page automation-page">
      <BackLink href={automationsPath(useBoard().slug)}>All automations</BackLink>
      <Editor key={id} {...{ stored, id }} onSaved={setSaved}>
        {saved && <SavedNotices saved={saved} only={id} />}
      </Editor>
    </div>
  );
}

interface EditorProps {
  stored: Stored;
  id: string | null;
  onSaved: (saved: Saved) => void;
  /** Shown while there are no unsaved edits. */
  children: ReactNode;
}

function Editor({ stored, id, onSaved, children }: EditorProps) {
  const { slug } = useBoard();
  const { isAdmin } = useMe();
  const [, navigate] = useLocation();
  const { draft, edit, save, discard, discards } = useEdits(slug, id === null ? "new" : `id/${id}`, stored);
  const automation = stored.automations.find((each) => each.id === id);
  if (!automation && draft === null && (id !== null || !isAdmin)) {
    return <Empty title="There is no such automation">It may have been deleted or renamed.</Empty>;
  }

  const value: Draft = draft === null ? (automation ?? blank) : JSON.parse(draft);
  const index = automation ? stored.automations.indexOf(automation) : stored.automations.length;
  const file = fileOf(stored, (stored.automations as Draft[]).toSpliced(index, 1, value));
  const turn = automation?.actions.find((action) => action.type === "runImprover");

  async function submit() {
    const consequence = "Save again to replace this automation with them; the others stay as they now are.";
    const saved = await save(file, consequence).catch((error: unknown) => {
      throw withoutName(error, value.id);
    });
    onSaved(saved);
    const savedId = saved.automations[index]?.id;
    if (savedId && savedId !== id) navigate(automationPath(slug, savedId), { replace: true });
  }

  return (
    <>
      <div className="row">
        <h2 className="grow">{automation?.name ?? id ?? "New automation"}</h2>
        {isAdmin && automation && <Delete {...{ stored, automation }} onDeleted={discard} />}
      </div>
      <div className="automation-columns">
        <div className="panel padded automation-form" data-unsaved={draft === null ? undefined : ""}>
          <AdminForm
            key={discards}
            onSubmit={submit}
            aside={draft !== null && <Button onClick={discard}>Discard edits</Button>}
          >
            <AutomationFields
              place={`automations[${index}]`}
              isNew={id === null}
              value={value}
              onChange={(next) => edit(JSON.stringify(next))}
            />
            {draft === null && children}
          </AdminForm>
        </div>
        <div className="stack">
          {turn && <ImproverTurn brief={turn.brief} />}
          {(automation || draft !== null) && (
            <DryRun
              automations={stored.automations}
              only={value.id.trim()}
              unsaved={draft === null ? undefined : file}
            />
          )}
          {isAdmin && automation?.trigger.type === "webhook" && <Webhook id={automation.id} />}
          {automation && <Firings automation={automation} />}
        </div>
      </div>
    </>
  );
}

/** A complaint names its automation, which goes without saying in that automation's own form. */
function withoutName(error: unknown, id: string): unknown {
  if (!(error instanceof Refusal)) return error;
  const errors = error.problem.errors?.map((each) => ({ ...each, message: each.message.replace(` (in "${id}")`, "") }));
  return new Refusal({ ...error.problem, errors });
}

function Delete({ stored, automation, onDeleted }: { stored: Stored; automation: Automation; onDeleted: () => void }) {
  const { slug } = useBoard();
  const [, navigate] = useLocation();
  async function remove() {
    const others = stored.automations.filter((other) => other !== automation);
    await saveFile(slug, fileOf(stored, others), stored.revision);
    onDeleted();
    navigate(automationsPath(slug));
  }
  return (
    <ConfirmButton
      button={{ look: "quiet", icon: Trash2, label: "Delete automation" }}
      question={`Delete ${automation.id}?`}
      consequence="This cannot be undone. To keep it for later, turn it off instead."
      verb="Delete"
      action={remove}
    />
  );
}
