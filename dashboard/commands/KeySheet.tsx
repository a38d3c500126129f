import "./commands.css";
import { Dialog } from "../ui/Dialog.tsx";
import { Keys } from "./Keys.tsx";
import { byGroup, useOffers } from "./registry.ts";

export default function KeySheet({ close }: { close: () => void }) {
  const groups = byGroup(useOffers(), ({ key }) => key !== undefined);
  return (
    <Dialog title="Keyboard shortcuts" wide onClose={close}>
      <div className="key-sheet">
        {groups.map(([group, commands]) => (
          <section key={group} aria-label={group}>
            <h3>{group}</h3>
            <dl>
              {commands.map(({ title, key = "" }) => (
                <div key={title}>
                  <dt>{title}</dt>
                  <dd>
                    <Keys of={key} />
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
