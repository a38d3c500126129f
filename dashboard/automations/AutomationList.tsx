import { useMutation, useQuery } from "@tanstack/react-query";
import { CircleDollarSign } from "lucide-react";
import { Link } from "wouter";
import type { Automation } from "../../protocol/automations.ts";
import type { Reply } from "../../protocol/operations.ts";
import { read, SLOW_POLL_MS } from "../api/queries.ts";
import { ReleaseButton } from "../board/Brakes.tsx";
import { automationPath, useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { Empty } from "../ui/Empty.tsx";
import { Lamp } from "../ui/Lamp.tsx";
import { Pending } from "../ui/Pending.tsx";
import { Switch } from "../ui/Switch.tsx";
import { Time } from "../ui/Time.tsx";
import { toastError } from "../ui/toast.ts";
import { fileOf, type Stored, saveFile } from "./file.ts";
import { Sentence } from "./Sentence.tsx";
import { signalOf, spendsOnTimer } from "./signals.ts";

type State = Reply<"listAutomationStates">["items"][number];

export const useStates = () =>
  useQuery({ ...read("listAutomationStates", { slug: useBoard().slug }), refetchInterval: SLOW_POLL_MS });

export function AutomationList({ stored }: { stored: Stored }) {
  const { slug } = useBoard();
  const states = useStates();
  const { mutate, isPending, variables } = useMutation({
    mutationFn: (automations: Automation[]) => saveFile(slug, fileOf(stored, automations), stored.revision),
    onError: toastError,
  });
  const shown = isPending ? variables : stored.automations;
  if (shown.length === 0) {
    return (
      <div className="panel">
        <Empty title="No automations">
          <p>Until there is one, no agent starts by itself. Make one, or paste an automations.json under JSON.</p>
        </Empty>
      </div>
    );
  }
  return (
    <>
      {states.isError && <Pending query={states} />}
      <ul className="panel rows">
        {shown.map((automation, index) => (
          <Row
            key={automation.id}
            automation={automation}
            state={states.data?.items.find(({ id }) => id === automation.id)}
            turn={(enabled) => isPending || mutate(shown.with(index, { ...automation, enabled }))}
          />
        ))}
      </ul>
    </>
  );
}

interface RowProps {
  automation: Automation;
  state: State | undefined;
  turn: (enabled: boolean) => unknown;
}

function Row({ automation, state, turn }: RowProps) {
  const board = useBoard();
  const { id, name = id, enabled } = automation;
  const last = state?.lastFiring;
  return (
    <li className="automation" data-off={enabled ? undefined : ""}>
      <div className="automation-name">
        <Link href={automationPath(board.slug, id)} className="row-link">
          <strong>{name}</strong>
        </Link>
        {spendsOnTimer(automation, board) && (
          <span className="chip" data-aspect="caution">
            <CircleDollarSign />
            Spends on a timer
          </span>
        )}
      </div>
      <Sentence automation={automation} />
      <div className="automation-state soft small">
        {last && (
          <span className="row">
            <Lamp {...signalOf(last)} /> <Time at={last.createdAt} />
          </span>
        )}
        {last === null && <span>Has not fired</span>}
        {state?.nextAt && (
          <span>
            Next <Time at={state.nextAt} />
          </span>
        )}
        {last?.state === "held" && <ReleaseButton brake="depth" />}
      </div>
      <Switch label={name} on={enabled} disabled={!useMe().isAdmin} turn={turn} />
    </li>
  );
}
