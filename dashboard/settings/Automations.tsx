import { useQuery } from "@tanstack/react-query";
import type { Automation } from "../../protocol/automations.ts";
import { refuseField } from "../../protocol/refusal.ts";
import { isRefusal } from "../api/errors.ts";
import { change, read } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { Button } from "../ui/Button.tsx";
import { useDraft } from "../ui/draft.ts";
import { TextArea } from "../ui/Field.tsx";
import { Pending } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { AdminForm } from "./AdminForm.tsx";

export function Automations() {
  const saved = useQuery(read("getAutomations", { slug: useBoard().slug }));
  return (
    <>
      <SectionHead title="Automations">
        Each has a trigger, conditions and actions; the <a href="/api/docs">API reference</a> lists them. The defaults
        start an agent on assignment, and on a person's comment.
      </SectionHead>
      {saved.data ? <Editor {...saved.data} /> : <Pending query={saved} />}
    </>
  );
}

/** The server checks the shape, and names the field that is wrong. */
function parse(text: string): Automation[] {
  try {
    return JSON.parse(text.trim())?.automations;
  } catch (error) {
    throw refuseField("automations", `This is not JSON. ${error instanceof Error ? error.message : error}`);
  }
}

function Editor({ automations, revision }: { automations: Automation[]; revision: number }) {
  const { slug } = useBoard();
  const [draft, keepDraft] = useDraft(`${slug}/automations`);
  const [draftRevision, keepRevision] = useDraft(`${slug}/automations/revision`);
  const text = draft ?? JSON.stringify({ automations }, null, 2);

  function edit(next: string | null) {
    keepDraft(next);
    keepRevision(next === null ? null : (draftRevision ?? String(revision)));
  }

  async function save() {
    try {
      await change("putAutomations", { slug, automations: parse(text), ifRevision: Number(draftRevision ?? revision) });
    } catch (error) {
      if (!isRefusal(error, "stale-revision")) throw error;
      keepRevision(null);
      throw new Error("Someone else changed the automations. Save again to replace theirs, or discard your edits.");
    }
    edit(null);
  }

  return (
    <div className="panel padded">
      <AdminForm onSubmit={save} aside={draft !== null && <Button onClick={() => edit(null)}>Discard edits</Button>}>
        <TextArea
          name="automations"
          label="Automations as JSON"
          className="input code"
          rows={12}
          spellCheck={false}
          value={text}
          onChange={({ target }) => edit(target.value)}
        />
      </AdminForm>
    </div>
  );
}
