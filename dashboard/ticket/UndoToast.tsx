import "./undo.css";
import { X } from "lucide-react";
import { useEffect } from "react";
import { createPortal } from "react-dom";
import { useBoard } from "../board/context.ts";
import { ActionButton, Button } from "../ui/Button.tsx";
import { Notice } from "../ui/Notice.tsx";
import { showReceipt, undoLast, useReceipt } from "./undo.ts";

const SHOWN_MS = 10_000;
const dismiss = () => showReceipt(null);

/** Says what was just done. One with notes stays until it is dismissed. */
export function UndoToast() {
  const { slug } = useBoard();
  const receipt = useReceipt();

  useEffect(() => {
    if (!receipt || receipt.notes.length > 0) return;
    const timer = setTimeout(dismiss, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [receipt]);

  const actions = (
    <>
      {receipt?.offersUndo && <ActionButton action={() => undoLast(slug)}>Undo</ActionButton>}
      <Button look="quiet" icon={X} label="Hide this message" onClick={dismiss} />
    </>
  );
  return createPortal(
    <div className="toasts receipt" role="status" data-react-aria-top-layer>
      {receipt?.slug === slug && (
        <Notice aspect={receipt.notes.length > 0 ? "caution" : "clear"} title={`${receipt.title}.`} action={actions}>
          {receipt.notes.length > 0 && (
            // biome-ignore lint/a11y/noNoninteractiveTabindex: a long list scrolls, by keyboard too.
            <p className="receipt-notes" tabIndex={0}>
              {receipt.notes.join("\n")}
            </p>
          )}
        </Notice>
      )}
    </div>,
    document.body,
  );
}
