import { OctagonPause, Play } from "lucide-react";
import { Link } from "wouter";
import type { WorkStatus } from "../../protocol/status.ts";
import { plural } from "../../protocol/words.ts";
import { change } from "../api/queries.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { billingNote, usd } from "../ui/format.ts";
import { Lamp } from "../ui/Lamp.tsx";
import { type Glance, isHaltedItself } from "./glance.ts";

/** A halt in one tap asks for no reason. */
export const HALT_REASON = "Stopped from Home";

export function BoardRow({ board, aspect, word, waiting }: Glance) {
  const { slug, name, work } = board;
  const { canEdit } = useMe();
  const halted = isHaltedItself(board);
  const toggle = () => (halted ? change("resumeBoard", { slug }) : change("haltBoard", { slug, reason: HALT_REASON }));
  return (
    <tr>
      <th scope="row">
        <Link href={`/boards/${slug}`}>
          <span className="one-line">{name}</span>
        </Link>
      </th>
      <td title={work ? describeRunners(work) : "It did not answer"}>
        <Lamp aspect={aspect} word={word} />
      </td>
      <td className="figure">
        {waiting > 0 && work ? <strong>{waiting}</strong> : <Count of={work ? 0 : undefined} />}
      </td>
      <td className="figure wide-only">
        <Count of={work?.todo} />
      </td>
      <td className="figure wide-only">
        <Count of={work?.inProgress} />
      </td>
      <td className="figure wide-only">{work ? <Spent {...work} /> : <Count of={undefined} />}</td>
      {canEdit && (
        <td className="board-halt">
          <ActionButton
            look="quiet"
            icon={halted ? Play : OctagonPause}
            label={`${halted ? "Resume" : "Halt"} ${name}`}
            action={toggle}
          />
        </td>
      )}
    </tr>
  );
}

const Count = ({ of }: { of: number | undefined }) => of || <span className="soft">{of === 0 ? "–" : "?"}</span>;

function Spent(work: WorkStatus) {
  const { today, dailyBudgetUsd } = work;
  const budget = dailyBudgetUsd === null ? "" : ` of ${usd(dailyBudgetUsd)}`;
  const isNearBudget = dailyBudgetUsd !== null && today.spentUsd >= 0.8 * dailyBudgetUsd;
  const words = `${usd(today.spentUsd)}${budget}${billingNote(work)} spent or reserved in ${plural(today.runs, "run")}`;
  return (
    <span title={words} data-near-budget={isNearBudget}>
      {today.spentUsd > 0 ? usd(today.spentUsd) : <Count of={0} />}
    </span>
  );
}

/** Counts those that work, and names those that do not. */
function describeRunners({ runners }: WorkStatus): string {
  const away = runners.filter(({ state }) => state !== "online");
  const named = away.map(({ name, state }) => `${name} is ${state.replaceAll("-", " ")}`);
  return [`${plural(runners.length - away.length, "runner")} online`, ...named].join(" · ");
}
