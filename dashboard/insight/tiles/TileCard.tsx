import "./tiles.css";
import { Trash2 } from "lucide-react";
import { Link } from "wouter";
import type { Tile } from "../../../protocol/tiles.ts";
import { change } from "../../api/queries.ts";
import { insightPath, useBoard } from "../../board/context.ts";
import { Markdown } from "../../markdown/Markdown.tsx";
import { useMe } from "../../shell/me.ts";
import { ConfirmButton } from "../../ui/Dialog.tsx";
import { Lamp, type Signal } from "../../ui/Lamp.tsx";
import { Time } from "../../ui/Time.tsx";

const signals: Record<Tile["state"], Signal> = {
  green: { aspect: "clear", word: "Good" },
  amber: { aspect: "caution", word: "Warning" },
  red: { aspect: "stop", word: "Bad" },
  stale: { aspect: "dark", word: "Stale" },
};

const numbers = new Intl.NumberFormat("en", { maximumSignificantDigits: 15 });

export function TileCard({ tile, withBoard }: { tile: Tile; withBoard?: boolean }) {
  const board = useBoard();
  const { canEdit } = useMe();
  const { name, title, state, postedState, markdown, number, unit, table } = tile;
  const signal = signals[state] ?? signals.stale;
  return (
    <li className="tile panel" data-aspect={signal.aspect} data-wide={number === undefined} aria-label={title}>
      <div className="tile-head">
        <strong>{title}</strong>
        <Lamp {...signal} />
      </div>
      {number === undefined ? (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <div className="tile-body" tabIndex={0}>
          {markdown !== undefined && <Markdown text={markdown} />}
          {table && <TileTable {...table} title={title} />}
        </div>
      ) : (
        <p className="tile-body">
          <span className="big-figure">{numbers.format(number)}</span> <span className="soft">{unit}</span>
        </p>
      )}
      <div className="tile-foot soft small">
        <span className="grow">
          {withBoard && (
            <>
              <Link href={insightPath(board.slug)}>{board.name}</Link> ·{" "}
            </>
          )}
          {state === "stale" && `Was ${signals[postedState].word.toLowerCase()} · `}
          <Time at={tile.postedAt} /> by {tile.postedBy.name}
        </span>
        {canEdit && (
          <ConfirmButton
            button={{ look: "quiet", icon: Trash2, label: `Delete ${title}` }}
            question={`Delete the tile “${title}”?`}
            consequence="It comes back if it is posted again."
            verb="Delete"
            action={() => change("deleteTile", { slug: board.slug, name })}
          />
        )}
      </div>
    </li>
  );
}

function TileTable({ title, columns, rows }: NonNullable<Tile["table"]> & { title: string }) {
  const isNumeric = columns.map((_, at) => rows.some((row) => typeof row[at] === "number") || undefined);
  return (
    <table className="figures" aria-label={title}>
      <thead>
        <tr>
          {columns.map((column, at) => (
            <th key={at} scope="col" data-number={isNumeric[at]}>
              {column}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>
            {row.map((cell, at) => (
              <td key={at} data-number={isNumeric[at]}>
                {String(cell ?? "")}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
