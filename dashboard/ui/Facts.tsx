import type { ReactNode } from "react";

interface FactsProps {
  facts: Record<string, ReactNode>;
  className: string;
  /** Stands in for a value that there is none of. */
  missing?: string;
}

export function Facts({ facts, className, missing }: FactsProps) {
  return (
    <dl className={className}>
      {Object.entries(facts).map(([term, value]) => (
        <div key={term} data-term={term}>
          <dt className="soft small">{term}</dt>
          <dd>{value ?? missing}</dd>
        </div>
      ))}
    </dl>
  );
}
