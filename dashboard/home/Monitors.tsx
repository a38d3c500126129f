import { useState } from "react";
import type { BoardStatus } from "../../protocol/status.ts";
import { rank } from "../monitors/describe.ts";
import { MonitorGroups } from "../monitors/MonitorGroups.tsx";
import { Button } from "../ui/Button.tsx";
import { Entry, Group } from "../ui/Group.tsx";

const AT_FIRST = 6;

/** The worst few across all boards, and the rest on request. */
export function Monitors({ boards }: { boards: BoardStatus[] }) {
  const [showsAll, setShowsAll] = useState(false);
  if (boards[0] && boards.every(({ monitors }) => monitors?.length === 0)) {
    return (
      <Group title="Monitors">
        <Entry
          aspect="dark"
          title="Nothing is watched yet"
          href={`/boards/${boards[0].slug}/monitors`}
          detail="A canary checks that a site answers as it should. A heartbeat notices when a scheduled job goes quiet."
        />
      </Group>
    );
  }
  const rows = boards
    .flatMap(({ slug, name, monitors }) =>
      (monitors ?? []).map((monitor) => ({ slug, monitor, board: boards.length > 1 ? name : undefined })),
    )
    .sort((one, other) => rank(one.monitor) - rank(other.monitor));
  const shown = showsAll ? rows : rows.slice(0, AT_FIRST);
  return (
    <>
      <MonitorGroups rows={shown} />
      {shown.length < rows.length && <Button onClick={() => setShowsAll(true)}>Show all {rows.length} monitors</Button>}
    </>
  );
}
