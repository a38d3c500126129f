import { AlarmClock, Check, Undo2, X } from "lucide-react";
import { Link } from "wouter";
import type { BriefingItem, Mark, Section } from "../../protocol/briefing.ts";
import { DAY, HOUR, SECOND } from "../../protocol/time.ts";
import { duration } from "../../protocol/words.ts";
import { ActionButton } from "../ui/Button.tsx";
import { DialogButton } from "../ui/Dialog.tsx";
import { type Aspect, LampGlass } from "../ui/Lamp.tsx";
import { Time } from "../ui/Time.tsx";
import type { SetMark } from "./marks.ts";

const aspects: Record<Section, Aspect> = {
  urgent: "stop",
  today: "caution",
  week: "dark",
  anomalies: "caution",
  information: "clear",
};
const markNames: Record<Mark["state"], string> = { handled: "Handled", snoozed: "Snoozed", dismissed: "Dismissed" };
const snoozesMs = [4 * HOUR, DAY, 3 * DAY, 7 * DAY];

export function BriefingEntry({ item, setMark }: { item: BriefingItem; setMark: SetMark }) {
  const { section, boardName, title, reason, detail, path, mark } = item;
  return (
    <li className="lamp-row briefing-entry" data-marked={mark !== null}>
      <LampGlass aspect={mark ? "dark" : aspects[section]} />
      <div className="lamp-row-text">
        <Link href={path} className="row-link">
          {title}
        </Link>
        <p className="soft small">{[boardName, reason].filter(Boolean).join(" · ")}</p>
        {detail && <p className="soft small briefing-detail">{detail}</p>}
      </div>
      <div className="briefing-marks">
        {mark ? (
          <span className="soft small">
            {markNames[mark.state]}
            {mark.until && (
              <>
                , back <Time at={mark.until} />
              </>
            )}
          </span>
        ) : (
          <>
            <ActionButton look="quiet" icon={Check} action={() => setMark([item], "handled")}>
              Handled
            </ActionButton>
            <DialogButton button={{ look: "quiet", icon: AlarmClock, children: "Snooze" }} title="Snooze for">
              {() => (
                <div className="row">
                  {snoozesMs.map((ms) => (
                    <ActionButton key={ms} action={() => setMark([item], "snoozed", ms / SECOND)}>
                      {duration(ms)}
                    </ActionButton>
                  ))}
                </div>
              )}
            </DialogButton>
          </>
        )}
        <ActionButton look="quiet" icon={mark ? Undo2 : X} action={() => setMark([item], mark ? null : "dismissed")}>
          {mark ? "Undo" : "Dismiss"}
        </ActionButton>
      </div>
    </li>
  );
}
