import { isRefusal } from "../api/errors.ts";
import { Diff } from "../runs/Diff.tsx";
import { useDraft } from "../ui/draft.ts";
import { TextArea } from "../ui/Field.tsx";
import { Form } from "../ui/Form.tsx";
import { Notice } from "../ui/Notice.tsx";

/** An unsaved edit, with the text that it began from. */
export function useRevising(key: string) {
  const [draft, keepDraft] = useDraft(key);
  const [original, keepOriginal] = useDraft(`${key}/original`);
  function begin(text: string | null) {
    keepDraft(text);
    keepOriginal(text);
  }
  return { draft, original, keepDraft, begin, end: () => begin(null) };
}

interface RevisionFormProps {
  label: string;
  current: { body: string; revision: number };
  revising: ReturnType<typeof useRevising>;
  save: (body: string, ifRevision: number) => Promise<unknown>;
}

/** An agent may write while a person edits. Its change is shown, and only what has been shown is replaced. */
export function RevisionForm({ label, current, revising, save }: RevisionFormProps) {
  const { draft, original, keepDraft, end } = revising;

  async function submit() {
    try {
      await save(draft ?? "", current.revision);
    } catch (error) {
      if (!isRefusal(error, "stale-revision")) throw error;
      throw new Error("It changed just now, so nothing was saved. Look it over, then save again.");
    }
    end();
  }

  const clash = original !== current.body && draft !== current.body;
  return (
    <Form submit={clash ? "Replace theirs" : "Save"} onSubmit={submit} onCancel={end}>
      <TextArea
        {...{ name: "body", label, rows: 12, autoFocus: true }}
        value={draft ?? ""}
        onChange={({ target }) => keepDraft(target.value)}
      />
      {clash && (
        <Notice aspect="caution" title="Someone changed this while you were editing.">
          Their change:
          <Diff before={original ?? ""} after={current.body} />
        </Notice>
      )}
    </Form>
  );
}
