import "./fold.css";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

interface FoldProps {
  summary: ReactNode;
  startOpen?: boolean;
  /** Opens it, as for a mistake inside. */
  keepOpen?: boolean;
  onToggle?(open: boolean): void;
  children: ReactNode;
}

/** What is folded away is not rendered, so it reads nothing and costs nothing. */
export function Fold({ summary, startOpen = false, keepOpen, onToggle, children }: FoldProps) {
  const [open, setOpen] = useState(startOpen);
  if (keepOpen && !open) setOpen(true);
  return (
    <details
      className="fold"
      open={open}
      onToggle={({ currentTarget }) => {
        if (currentTarget.open === open) return;
        setOpen(currentTarget.open);
        onToggle?.(currentTarget.open);
      }}
    >
      <summary>
        <ChevronRight />
        {summary}
      </summary>
      {open && children}
    </details>
  );
}
