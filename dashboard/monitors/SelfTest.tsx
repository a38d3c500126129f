import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import type { Reply } from "../../protocol/operations.ts";
import { MINUTE, SECOND } from "../../protocol/time.ts";
import { api } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { ActionButton } from "../ui/Button.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Pending } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { stepsOf } from "./self-test.ts";

const POLL_MS = 2 * SECOND;
const PATIENCE_MS = 2 * MINUTE;

interface Test {
  alertKey: string;
  startedAtMs: number;
}

export function SelfTest() {
  const { slug } = useBoard();
  const [test, setTest] = useState<Test>();
  const start = async () =>
    setTest({ alertKey: (await api.startSelfTest({ slug })).alertKey, startedAtMs: Date.now() });
  return (
    <section className="panel padded stack" aria-label="Self-test">
      <SectionHead title="Self-test" action={<ActionButton action={start}>Run self-test</ActionButton>}>
        Proves that silence reaches you: a heartbeat that nobody pings goes down, sends a real notification, and removes
        itself.
      </SectionHead>
      <div className="stack tight" aria-live="polite">
        {test && <Progress slug={slug} {...test} />}
      </div>
    </section>
  );
}

function Progress({ slug, alertKey, startedAtMs }: Test & { slug: string }) {
  const query = useQuery({
    queryKey: ["self-test", slug, alertKey],
    async queryFn() {
      const [found] = (await api.listAlerts({ board: slug, key: alertKey })).items;
      const alert: Reply<"getAlert"> | undefined = found && (await api.getAlert({ id: found.id }));
      return { alertId: alert?.id, steps: stepsOf(alert, Date.now() - startedAtMs > PATIENCE_MS) };
    },
    refetchInterval: ({ state }) => state.data?.steps.some(({ aspect }) => aspect === "moving") === true && POLL_MS,
  });
  return (
    <>
      <Pending query={query} />
      {query.data?.steps.map(({ aspect, word }) => (
        <Notice key={word} aspect={aspect} title={word} />
      ))}
      {query.data?.alertId && <Link href={`/alerts/${query.data.alertId}`}>See its alert</Link>}
    </>
  );
}
