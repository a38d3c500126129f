import type { ReactNode } from "react";
import { Link } from "wouter";

export interface Bar {
  name: string;
  href?: string | undefined;
  amount: number;
  /** Drawn hatched, after the amount. */
  reserved?: number;
  figure: ReactNode;
  note?: ReactNode;
}

interface BarsProps {
  title: string;
  /** Heads the names and the figures, for a screen reader. */
  heads: [string, string];
  bars: Bar[];
  /** Said in place of the bars when there are none. */
  none: string;
}

export const share = (amount: number, most: number) => `${most > 0 ? (100 * amount) / most : 0}%`;

/** A bar chart that is a table: each bar only repeats the figure in its row. */
export function Bars({ title, heads, bars, none }: BarsProps) {
  const most = Math.max(...bars.map(({ amount, reserved = 0 }) => amount + reserved));
  return (
    <section className="panel padded stack chart">
      <h3>{title}</h3>
      {bars.length === 0 ? (
        <p className="soft">{none}</p>
      ) : (
        <table className="bars" aria-label={title}>
          <thead className="unseen">
            <tr>
              {heads.map((head) => (
                <th key={head} scope="col">
                  {head}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {bars.map(({ name, href, amount, reserved = 0, figure, note }) => (
              <tr key={href ?? name}>
                <th scope="row">
                  {href ? <Link href={href}>{name}</Link> : name}
                  <span className="bar">
                    <span className="ink" style={{ width: share(amount, most) }} />
                    <span className="hatch" style={{ width: share(reserved, most) }} />
                  </span>
                </th>
                <td>
                  <strong>{figure}</strong>
                  {note && <div className="soft small">{note}</div>}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
