import type { ReactNode } from "react";
import { Link } from "wouter";

export interface SectionLink {
  path: string;
  name: string;
  content: ReactNode;
}

/** A settings screen: links to its sections, and the one that the address names, or else the first. */
export function Sections({ base, current, sections }: { base: string; current?: string; sections: SectionLink[] }) {
  const shown = sections.find(({ path }) => path === current) ?? sections[0];
  return (
    <div className="sections">
      <nav className="tabs" aria-label="Sections">
        {sections.map(({ path, name }) => (
          <Link key={path} href={`${base}/${path}`} aria-current={path === shown?.path ? "page" : undefined}>
            {name}
          </Link>
        ))}
      </nav>
      <div className="stack">{shown?.content}</div>
    </div>
  );
}

export function SectionHead({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode }) {
  return (
    <div className="section-head">
      <h2>{title}</h2>
      {action}
      <p className="soft">{children}</p>
    </div>
  );
}
