import { useMutation } from "@tanstack/react-query";
import { FileText, FolderOpen } from "lucide-react";
import { useMemo, useState } from "react";
import { describePlan, planImport, sendLessons } from "../../protocol/memory/import.ts";
import { isMemoryPath } from "../../protocol/memory/read.ts";
import { plural } from "../../protocol/words.ts";
import { api, refresh } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { FileButton } from "../documents/FileButton.tsx";
import { Select } from "../ui/Field.tsx";
import { Form } from "../ui/Form.tsx";
import { Notice } from "../ui/Notice.tsx";
import { toastError } from "../ui/toast.ts";

const REMARKS_SHOWN = 10;

/** A file is taken as it is. In a folder only memory is, and not the instructions beside it. */
function load(chosen: File[]) {
  const wanted = chosen.filter(({ webkitRelativePath: path }) => !path || isMemoryPath(path));
  const loading = wanted.map(async (file) => ({
    path: file.webkitRelativePath || file.name,
    bytes: new Uint8Array(await file.arrayBuffer()),
  }));
  return Promise.all(loading);
}

export function ImportForm({ close }: { close: () => void }) {
  const { slug, members } = useBoard();
  const agents = useMemo(() => members.flatMap(({ kind, name }) => (kind === "agent" ? [name] : [])), [members]);
  const [agent, setAgent] = useState("");
  const [outcome, setOutcome] = useState<string>();
  const { data: files, mutate: choose } = useMutation({ mutationFn: load, onError: toastError });
  const plan = useMemo(() => files && planImport(files, { agents, agent: agent || undefined }), [files, agents, agent]);

  async function send() {
    if (!plan?.lessons.length) throw new Error("Choose files that hold lessons first.");
    const { added, known } = await sendLessons(api, slug, plan.lessons).finally(() => refresh(slug));
    setOutcome(`${plural(added, "lesson")} added, ${known} known already.`);
  }

  if (outcome) {
    return (
      <Form submit="Done" onSubmit={async () => close()}>
        <div role="status">
          <Notice aspect="clear" title={outcome} />
        </div>
      </Form>
    );
  }
  const more = (plan?.leftOut.length ?? 0) - REMARKS_SHOWN;
  return (
    <Form submit="Import" onCancel={close} onSubmit={send}>
      <p className="soft">
        Choose <code>memory.md</code> files or an export, or a <code>memory</code> or <code>.agents</code> folder. Each
        list item becomes a lesson, with its <code>[+N]</code> count. Importing twice adds nothing twice.
      </p>
      <div className="row">
        <FileButton icon={FileText} onFiles={choose}>
          Choose files
        </FileButton>
        <FileButton icon={FolderOpen} onFiles={choose} isFolder>
          Choose a folder
        </FileButton>
      </div>
      <Select
        name="agent"
        label="For"
        options={[["", "Each file's agent, or the board"], ...agents.map((name) => [name, name] as const)]}
        value={agent}
        onChange={({ target }) => setAgent(target.value)}
      />
      <div className="stack tight" role="status">
        {plan && (
          <Notice
            aspect={plan.lessons.length > 0 ? "clear" : "caution"}
            title={`${plural(plan.lessons.length, "lesson")} in ${plural(files?.length ?? 0, "file")}.`}
          >
            {describePlan(plan)}
          </Notice>
        )}
        {plan?.leftOut.slice(0, REMARKS_SHOWN).map(({ where, why, isFault }) => (
          <Notice key={where + why} aspect={isFault ? "stop" : "caution"} title={`Left out of ${where}:`}>
            {why}.
          </Notice>
        ))}
        {more > 0 && (
          <p className="soft small">
            And {more} more, which <code>signalbox lesson import --dry-run</code> lists.
          </p>
        )}
      </div>
    </Form>
  );
}
