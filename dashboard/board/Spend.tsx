import "./spend.css";
import type { Board } from "../../protocol/boards.ts";
import type { Policy } from "../../protocol/policy.ts";
import { plural } from "../../protocol/words.ts";
import { billingNote, usd } from "../ui/format.ts";

type Spending = Pick<Board, "today" | "jobs"> & { policy: Pick<Policy, "dailyBudgetUsd" | "billing"> };

export function Spend({ board: { today, policy, jobs } }: { board: Spending }) {
  const budgetUsd = policy.dailyBudgetUsd;
  const share = budgetUsd ? Math.min(1, today.spentUsd / budgetUsd) : 1;
  return (
    <span
      className="spend soft small"
      title={`${plural(today.runs, "run")} since midnight UTC. A live run counts with its whole budget until it ends.`}
    >
      {budgetUsd !== null && (
        <span className="spend-bar" data-aspect={share < 0.8 ? "clear" : share < 1 ? "caution" : "stop"}>
          <span style={{ width: `${share * 100}%` }} />
        </span>
      )}
      <span>
        {usd(today.spentUsd)}
        {budgetUsd !== null && ` of ${usd(budgetUsd)}`}
        {billingNote(policy)} {jobs.running > 0 ? "spent or reserved" : "today"}
      </span>
    </span>
  );
}
