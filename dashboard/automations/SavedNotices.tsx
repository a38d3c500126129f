import { plural } from "../../protocol/words.ts";
import { sentence } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import type { Saved } from "./file.ts";

/** What a save did besides saving, and what it found doubtful. `only` leaves out the notices of other automations. */
export function SavedNotices({
  saved,
  only,
}: {
  saved: Pick<Saved, "createdMembers" | "notices">;
  only?: string | null;
}) {
  const { createdMembers, notices } = saved;
  const shown = notices.filter(({ automationId }) => !only || automationId === only);
  return (
    <>
      {createdMembers.length > 0 && (
        <Notice aspect="clear" title={`Added ${plural(createdMembers.length, "member")} to the board:`}>
          {createdMembers.join(", ")}.
        </Notice>
      )}
      {[...Map.groupBy(shown, ({ message }) => message)].map(([message, alike]) => (
        <Notice key={message} aspect="caution" title={sentence(message)}>
          {!only && (
            <span className="soft">
              {[...new Set(alike.map((each) => each.automationId ?? each.field))].join(", ")}
            </span>
          )}
        </Notice>
      ))}
    </>
  );
}
