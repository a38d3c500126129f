import { Pencil, Plus, Trash2 } from "lucide-react";
import type { Label } from "../../protocol/boards.ts";
import { change } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { ConfirmButton } from "../ui/Dialog.tsx";
import { Empty } from "../ui/Empty.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { SwatchButton } from "./SwatchButton.tsx";

export function Labels() {
  const { slug, labels } = useBoard();
  const { canEdit } = useMe();
  const save = (label: Label) => change("putLabel", { slug, ...label });
  const add = <SwatchButton title="New label" button={{ icon: Plus, children: "Add label" }} save={save} />;
  return (
    <>
      <SectionHead title="Labels" action={canEdit && add}>
        They sort tickets for people, and automations can ask for them. Both follow a new name.
      </SectionHead>
      {labels.length === 0 && <Empty title="No labels yet">A label typed on a ticket is added here.</Empty>}
      <ul className="panel rows">
        {labels.map(({ name, color }) => (
          <li key={name}>
            <span className="dot" style={{ background: color }} />
            <strong className="grow">{name}</strong>
            {canEdit && (
              <span>
                <ConfirmButton
                  button={{ look: "quiet", icon: Trash2, label: `Delete ${name}` }}
                  question={`Delete the label ${name}?`}
                  consequence="It comes off every ticket that has it."
                  verb="Delete"
                  action={() => change("deleteLabel", { slug, name })}
                />
                <SwatchButton
                  title={`Edit ${name}`}
                  button={{ look: "quiet", icon: Pencil, label: `Edit ${name}` }}
                  start={{ name, color }}
                  save={(label) => change("updateLabel", { slug, name, newName: label.name, color: label.color })}
                />
              </span>
            )}
          </li>
        ))}
      </ul>
    </>
  );
}
