import { useState } from "react";
import { useBoard } from "../board/context.ts";
import { AdminForm } from "../ui/AdminForm.tsx";
import { Button } from "../ui/Button.tsx";
import { TextArea } from "../ui/Field.tsx";
import { DryRun } from "./DryRun.tsx";
import { fileOf, type Saved, type Stored, useEdits } from "./file.ts";
import { SavedNotices } from "./SavedNotices.tsx";

export function JsonView({ stored }: { stored: Stored }) {
  const { draft, edit, save, discard, discards } = useEdits(useBoard().slug, "file", stored);
  const [saved, setSaved] = useState<Saved>();
  const text = draft ?? fileOf(stored, stored.automations);
  return (
    <>
      <div className="panel padded">
        <AdminForm
          key={discards}
          onSubmit={() => save(text, "Save again to replace the whole set with them.").then(setSaved)}
          aside={draft !== null && <Button onClick={discard}>Discard edits</Button>}
        >
          <TextArea
            name="automations"
            label="Automations as JSON"
            hint="Saving replaces the whole set. KittyClaw's automations.json works as it is. Comments and trailing commas are accepted, and not kept."
            className="input code"
            rows={12}
            spellCheck={false}
            value={text}
            onChange={({ target }) => edit(target.value)}
          />
          {saved && draft === null && <SavedNotices saved={saved} />}
        </AdminForm>
      </div>
      {draft !== null && <DryRun automations={stored.automations} unsaved={draft} />}
    </>
  );
}
