import { ArrowDown, ArrowUp, Pencil, Plus, Trash2 } from "lucide-react";
import { plural } from "../../protocol/words.ts";
import { change } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { SwatchButton } from "./SwatchButton.tsx";

export function Columns() {
  const { slug, columns } = useBoard();
  const { canEdit } = useMe();
  const add = (
    <SwatchButton
      title="New column"
      button={{ icon: Plus, children: "Add column" }}
      save={(column) => change("createColumn", { slug, ...column })}
    />
  );
  return (
    <>
      <SectionHead title="Columns" action={canEdit && add}>
        A column with a role keeps its meaning under any name, and cannot be deleted.
      </SectionHead>
      <ol className="panel rows">
        {columns.map(({ id, name, color, role, ticketCount }, index) => (
          <li key={id}>
            <span className="dot" style={{ background: color }} />
            <div className="grow">
              <strong>{name}</strong>
              <p className="soft small">
                {plural(ticketCount, "ticket")}
                {role && ` · role: ${role}`}
              </p>
            </div>
            {canEdit && (
              <span>
                {!role && (
                  <ActionButton
                    look="quiet"
                    icon={Trash2}
                    label={`Delete ${name}`}
                    action={() => change("deleteColumn", { slug, id })}
                  />
                )}
                <ActionButton
                  look="quiet"
                  icon={ArrowUp}
                  label={`Move ${name} earlier`}
                  disabled={index === 0}
                  action={() => change("updateColumn", { slug, id, index: index - 1 })}
                />
                <ActionButton
                  look="quiet"
                  icon={ArrowDown}
                  label={`Move ${name} later`}
                  disabled={index === columns.length - 1}
                  action={() => change("updateColumn", { slug, id, index: index + 1 })}
                />
                <SwatchButton
                  title={`Edit ${name}`}
                  button={{ look: "quiet", icon: Pencil, label: `Edit ${name}` }}
                  start={{ name, color }}
                  save={(column) => change("updateColumn", { slug, id, ...column })}
                />
              </span>
            )}
          </li>
        ))}
      </ol>
    </>
  );
}
