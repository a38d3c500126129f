import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import type { Silence } from "../../../protocol/alert-rules.ts";
import { change, read } from "../../api/queries.ts";
import { useMe } from "../../shell/me.ts";
import { ActionButton } from "../../ui/Button.tsx";
import { Empty } from "../../ui/Empty.tsx";
import { Pending } from "../../ui/Pending.tsx";
import { SectionHead } from "../../ui/Sections.tsx";
import { Time } from "../../ui/Time.tsx";
import { polled } from "../polling.ts";
import { describeScope } from "../Scope.tsx";
import { SilenceButton } from "./SilenceButton.tsx";

export function Silences() {
  const silences = useQuery({ ...read("listSilences", {}), ...polled });
  const { canEdit } = useMe();
  const add = <SilenceButton button={{ icon: Plus, children: "New silence" }} />;
  return (
    <>
      <SectionHead title="Silences" action={canEdit && add}>
        A silenced alert is still recorded, and speaks if it outlasts the silence.
      </SectionHead>
      <Pending query={silences} />
      {silences.data?.items.length === 0 && (
        <Empty title="Nothing is silenced">
          <p>
            {canEdit ? "Make" : "An editor can make"} a silence before planned work, or from an alert's page with
            “Silence alerts like this”.
          </p>
        </Empty>
      )}
      <ul className="panel rows">
        {silences.data?.items.map((silence) => (
          <SilenceRow key={silence.id} silence={silence} />
        ))}
      </ul>
    </>
  );
}

function SilenceRow({ silence }: { silence: Silence }) {
  const { id, text, reason, startsAt, endsAt, createdBy } = silence;
  return (
    <li>
      <div className="grow">
        <strong>
          {describeScope(silence)}
          {text && ` that mention “${text}”`}
        </strong>
        <p>{reason}</p>
        <p className="soft small">
          By {createdBy.name} · {Date.parse(startsAt) > Date.now() ? "starts" : "started"} <Time at={startsAt} /> · ends{" "}
          <Time at={endsAt} />
        </p>
      </div>
      {useMe().canEdit && <ActionButton action={() => change("deleteSilence", { id })}>End now</ActionButton>}
    </li>
  );
}
