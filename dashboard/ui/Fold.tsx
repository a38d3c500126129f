import "./fold.css";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

interface FoldProps {
  summary: ReactNode;
  startOpen?: boolean;
  /** Opens it, as for a mistake inside. */
  keepOpen?: boolean;
  children: ReactNode;
}

/** What is folded away is not rendered, so it reads nothing and costs nothing. */
export function Fold({ summary, startOpen = false, keepOpen, children }: FoldProps) {
  const [open, setOpen] = useState(startOpen);
  if (keepOpen && !open) setOpen(true);
  return (
    <details className="fold" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <ChevronRight />
        {summary}
      </summary>
      {open && children}
    </details>
  );
}
