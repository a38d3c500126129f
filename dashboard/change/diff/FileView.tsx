import { Trash2 } from "lucide-react";
import { Fragment, memo, useState } from "react";
import { Button } from "../../ui/Button.tsx";
import { TextArea } from "../../ui/Field.tsx";
import { Fold } from "../../ui/Fold.tsx";
import type { ChangedFile, Line } from "./files.ts";
import { keyOf, nameLine, type Remark, type Spot } from "./remarks.ts";

export const LINES_AT_ONCE = 500;

/** Sets the text of the remark at a spot, or with null removes it. */
export type Write = (spot: Spot, text: string | null) => void;

interface FileViewProps {
  file: ChangedFile;
  commit: string;
  startOpen: boolean;
  remarks: ReadonlyMap<string, Remark>;
  /** Null for someone who may only read. */
  write: Write | null;
}

export function FileView({ file: { path, notes, lines }, commit, startOpen, remarks, write }: FileViewProps) {
  const [shown, setShown] = useState(LINES_AT_ONCE);
  const count = (sign: Line["sign"]) => lines.filter((line) => line.sign === sign).length;
  const summary = (
    <>
      <span className="grow">
        <code className="diff-path">{path}</code> <span className="soft small">{notes.join(", ")}</span>
      </span>
      {lines.length > 0 && (
        <span className="small diff-count">
          <ins>+{count("+")}</ins> <del>−{count("-")}</del>
        </span>
      )}
    </>
  );
  const rows = () =>
    lines.slice(0, shown).map((line, index) => {
      const remark = remarks.get(keyOf({ commit, path, ...line }));
      return (
        <Fragment key={index}>
          <Row {...{ commit, path, line }} write={remark ? null : write} />
          {remark && write && <RemarkBox remark={remark} write={write} />}
        </Fragment>
      );
    });
  return (
    <section className="diff-file" aria-label={path}>
      <Fold summary={summary} startOpen={startOpen}>
        {rows()}
        {lines.length === 0 && <p className="soft small diff-rest">It has no lines to show.</p>}
        {lines.length > shown && (
          <div className="diff-rest">
            <Button onClick={() => setShown(shown + LINES_AT_ONCE)}>
              Show more lines ({lines.length - shown} left)
            </Button>
          </div>
        )}
      </Fold>
    </section>
  );
}

/** Typing a remark must not draw every line again. */
const Row = memo(function Row(props: Pick<Spot, "commit" | "path"> & { line: Line; write: Write | null }) {
  const { commit, path, line, write } = props;
  const { sign, number, code, followsGap } = line;
  return (
    <div className="diff-line" data-sign={sign} data-gap={followsGap || undefined}>
      {write ? (
        <button
          type="button"
          aria-label={`Comment on ${nameLine(line)}`}
          onClick={() => write({ commit, path, sign, number, code }, "")}
        >
          {number}
        </button>
      ) : (
        <span>{number}</span>
      )}
      <span>{sign}</span>
      <code>{code}</code>
    </div>
  );
});

export function RemarkBox({ remark, write }: { remark: Remark; write: Write }) {
  return (
    <div className="diff-remark">
      <TextArea
        name="remark"
        label={`Your comment on ${nameLine(remark)}`}
        hideLabel
        rows={2}
        autoFocus={remark.text === ""}
        placeholder="What should change here?"
        value={remark.text}
        onChange={({ target }) => write(remark, target.value)}
      />
      <Button look="quiet" icon={Trash2} label="Discard this comment" onClick={() => write(remark, null)} />
    </div>
  );
}
