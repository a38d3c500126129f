import { useQuery } from "@tanstack/react-query";
import { SECOND } from "../../protocol/time.ts";
import { read, SLOW_POLL_MS } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { Pending } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { ConnectForm } from "./ConnectForm.tsx";
import { Connection } from "./Connection.tsx";
import { Issues } from "./Issues.tsx";
import { Previews } from "./Previews.tsx";
import { Webhook } from "./Webhook.tsx";

export function GitHub() {
  const { slug } = useBoard();
  const { isAdmin } = useMe();
  const query = useQuery({
    ...read("getGitHub", { slug }),
    refetchInterval: ({ state }) => (state.data?.connection?.findings === null ? SECOND : SLOW_POLL_MS),
  });
  if (!query.data) return <Pending query={query} />;

  const { connection } = query.data;
  return (
    <>
      <SectionHead title="GitHub">
        {connection
          ? "Each change is a pull request. The gate reads its CI, and merges go through GitHub."
          : "This board uses plain git, which needs no account. Connect it to have pull requests, CI at the gate, review comments that reach the agent, and issues that become tickets."}
      </SectionHead>
      {connection && <Connection connection={connection} />}
      {connection && <Issues />}
      {connection && isAdmin && <Webhook heardAt={connection.heardAt} />}
      {!connection && (
        <section className="panel padded" aria-label="Connect">
          {isAdmin ? <ConnectForm /> : <p className="soft">Only an admin can connect it.</p>}
        </section>
      )}
      <Previews key={String(connection === null)} isConnected={connection !== null} />
    </>
  );
}
