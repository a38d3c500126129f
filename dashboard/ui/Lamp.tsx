import type { ReactNode } from "react";

/** What a signal shows. Each aspect has its own shape, so that colour is never the only cue. */
export type Aspect = "clear" | "moving" | "caution" | "stop" | "dark";

export interface Signal {
  aspect: Aspect;
  word: string;
}

const shapes: Record<Aspect, ReactNode> = {
  clear: (
    <>
      <circle cx="7" cy="7" r="6.5" />
      <path className="cut" d="m4.2 7.2 2 2 3.6-4" />
    </>
  ),
  moving: (
    <>
      <circle className="ring" cx="7" cy="7" r="5.8" />
      <circle className="glow" cx="7" cy="7" r="3.4" />
    </>
  ),
  caution: (
    <>
      <path d="M6.1 1.1a1 1 0 0 1 1.8 0l6 10.9a1 1 0 0 1-.9 1.5H1a1 1 0 0 1-.9-1.5z" />
      <path className="cut" d="M7 5.2v3M7 11v.1" />
    </>
  ),
  stop: (
    <>
      <path d="M4.3.5h5.4l3.8 3.8v5.4l-3.8 3.8H4.3L.5 9.7V4.3z" />
      <path className="cut" d="M4 7h6" />
    </>
  ),
  dark: <circle className="ring" cx="7" cy="7" r="5.8" />,
};

export function LampGlass({ aspect }: { aspect: Aspect }) {
  return (
    <svg className="lamp-glass" data-aspect={aspect} viewBox="0 0 14 14" aria-hidden="true">
      {shapes[aspect]}
    </svg>
  );
}

export function Lamp({ aspect, word }: Signal) {
  return (
    <span className="lamp" data-aspect={aspect}>
      <LampGlass aspect={aspect} />
      <span className="one-line">{word}</span>
    </span>
  );
}
