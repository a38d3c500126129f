import "./keys.css";
import { Fragment } from "react";

const names: Record<string, string> = {
  $mod: /Mac|iPhone|iPad/.test(navigator.platform) ? "⌘" : "Ctrl",
  Escape: "Esc",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
};

const nameOf = (part: string) => names[part] ?? (part.length === 1 ? part.toUpperCase() : part);

/** A command's key as it is printed on a keyboard. */
export function Keys({ of }: { of: string }) {
  return (
    <span className="keys">
      {of.split(" ").map((press, index) => (
        <Fragment key={index}>
          {index > 0 && " then "}
          <kbd>{press.split("+").map(nameOf).join(" ")}</kbd>
        </Fragment>
      ))}
    </span>
  );
}
