import { useInfiniteQuery } from "@tanstack/react-query";
import { readPages } from "../api/queries.ts";
import { Fold } from "../ui/Fold.tsx";
import { MorePages } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { Time } from "../ui/Time.tsx";

const inWords = (operation: string) => operation.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

export function Audit() {
  const audit = useInfiniteQuery(readPages("listAudit", {}));
  return (
    <>
      <SectionHead title="Audit log">Who changed access, policy, agents and halts, newest first.</SectionHead>
      <ol className="panel rows audit">
        {audit.data?.map(({ id, at, actor, credentialId, operation, board, input }) => (
          <li key={id}>
            <Fold
              summary={
                <>
                  <span className="grow">
                    <strong>{actor.name}</strong> {inWords(operation)} {board && <span className="chip">{board}</span>}
                  </span>
                  <span className="soft small">
                    <Time at={at} />
                  </span>
                </>
              }
            >
              <pre className="soft">{`${input}\nCredential: ${credentialId}`}</pre>
            </Fold>
          </li>
        ))}
      </ol>
      <MorePages query={audit} />
    </>
  );
}
