import { useQuery } from "@tanstack/react-query";
import { read } from "../api/queries.ts";
import { Command } from "../ui/Command.tsx";
import { Pending } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { Time } from "../ui/Time.tsx";

export function Backups() {
  const query = useQuery(read("listAudit", { operation: "startBackup", limit: 1 }));
  const [last] = query.data?.items ?? [];
  const here = `SIGNALBOX_URL=${location.origin}`;
  return (
    <>
      <SectionHead title="Backups">
        The whole workspace in one file, secrets included. Signalbox makes none by itself.
      </SectionHead>
      <div className="panel padded stack">
        <Pending query={query} />
        {query.data && !last && <strong>The audit log has no backup.</strong>}
        {last && (
          <p>
            <strong>
              The last backup was started <Time at={last.at} />.
            </strong>{" "}
            <span className="soft">Only the command that ran it knows whether it finished.</span>
          </p>
        )}
        <p className="soft">
          To make one, with the admin secret in <code>SIGNALBOX_TOKEN</code>. Work goes on meanwhile.
        </p>
        <Command text={`${here} signalbox backup`} />
        <p className="soft">To check a file. Without --dry-run, it takes the place of everything here.</p>
        <Command text={`${here} signalbox restore FILE --replace --dry-run`} />
        <p className="soft">To mend the list of boards and the ping addresses, should either be wrong.</p>
        <Command text={`${here} signalbox rebuild`} />
      </div>
    </>
  );
}
