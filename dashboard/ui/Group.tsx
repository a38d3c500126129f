import "./group.css";
import { Children, type ReactNode } from "react";
import { Link } from "wouter";
import { type Aspect, LampGlass } from "./Lamp.tsx";

/** A titled list of `Entry`s, or nothing when it has none. */
export function Group({ title, children }: { title: string; children: ReactNode }) {
  if (Children.toArray(children).length === 0) return null;
  return (
    <section className="group" aria-label={title}>
      <h2>{title}</h2>
      <ul className="panel">{children}</ul>
    </section>
  );
}

interface EntryProps {
  aspect: Aspect;
  title: ReactNode;
  href?: string;
  /** Under the title. It says in words what the lamp shows. */
  detail?: ReactNode;
  /** Beside the title, and part of its link. */
  aside?: ReactNode;
  /** Controls, which move to a line of their own when there is no room. */
  children?: ReactNode;
}

export function Entry({ aspect, title, href, detail, aside, children }: EntryProps) {
  const content = (
    <>
      <LampGlass aspect={aspect} />
      <div className="grow">
        <strong>{title}</strong>
        {detail && <div className="soft small">{detail}</div>}
      </div>
      {aside}
    </>
  );
  return (
    <li className="entry">
      {href ? (
        <Link href={href} className="entry-main">
          {content}
        </Link>
      ) : (
        <div className="entry-main">{content}</div>
      )}
      <div className="entry-actions">{children}</div>
    </li>
  );
}
