import { OctagonPause, Play } from "lucide-react";
import type { BoardStatus, WorkStatus } from "../../protocol/status.ts";
import { plural } from "../../protocol/words.ts";
import { change } from "../api/queries.ts";
import { Spend } from "../board/Spend.tsx";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { Entry } from "../ui/Group.tsx";
import type { Signal } from "../ui/Lamp.tsx";

/** A halt in one tap asks for no reason. */
export const HALT_REASON = "Stopped from the status screen";

export function BoardRow({
  board: { slug, name, work },
  haltedWithAll,
}: {
  board: BoardStatus;
  haltedWithAll: boolean;
}) {
  const { canEdit } = useMe();
  const href = `/boards/${slug}`;
  if (!work) return <Entry aspect="dark" title={name} href={href} detail="It did not answer" />;

  // A board gets its copy of the workspace's halt a moment later, so the workspace's own word counts here.
  const halted = work.halts.some(({ source }) => source !== "workspace");
  const { aspect, word } = workSignal(work, halted || haltedWithAll);
  const detail = (
    <>
      <p>
        {word} · {describeRunners(work)}
      </p>
      <Spend board={{ ...work, policy: work }} />
    </>
  );
  const verb = halted ? "Resume" : "Halt";
  const toggle = () => (halted ? change("resumeBoard", { slug }) : change("haltBoard", { slug, reason: HALT_REASON }));
  return (
    <Entry aspect={aspect} title={name} href={href} detail={detail}>
      {canEdit && (
        <ActionButton icon={halted ? Play : OctagonPause} label={`${verb} ${name}`} action={toggle}>
          {verb}
        </ActionButton>
      )}
    </Entry>
  );
}

/** Counts those that work, and names those that do not. */
function describeRunners({ runners }: WorkStatus): string {
  const away = runners.filter(({ state }) => state !== "online");
  const online = runners.length - away.length;
  const named = away.map(({ name, state }) => `${name} is ${state.replaceAll("-", " ")}`);
  return [online > 0 ? `${plural(online, "runner")} online` : "no runner online", ...named].join(" · ");
}

function workSignal({ jobs, runners }: WorkStatus, halted: boolean): Signal {
  if (halted) return { aspect: "stop", word: "Halted" };
  if (jobs.running > 0) return { aspect: "moving", word: `${jobs.running} running` };
  if (jobs.ready > 0) return { aspect: "caution", word: `${jobs.ready} waiting` };
  return { aspect: runners.some(({ state }) => state === "online") ? "clear" : "dark", word: "Idle" };
}
