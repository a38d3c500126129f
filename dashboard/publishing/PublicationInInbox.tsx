import { useQuery } from "@tanstack/react-query";
import { read } from "../api/queries.ts";
import { useMe } from "../shell/me.ts";
import { Pending } from "../ui/Pending.tsx";
import { Answers } from "./Answers.tsx";
import { publicationSignal } from "./signals.ts";
import { Verbatim } from "./Verbatim.tsx";

/** An answer is about exact content, so the inbox shows all of it above the buttons. */
export default function PublicationInInbox({ id, hold }: { id: number; hold: () => void }) {
  const query = useQuery({ ...read("getPublication", { id }), refetchOnMount: "always" });
  const { canEdit } = useMe();
  const item = query.data;
  return (
    <div className="publication-in-inbox stack tight">
      {item ? <Verbatim item={item} /> : <Pending query={query} />}
      {item && ["pending", "unknown", "failed"].includes(item.state) ? (
        <>
          <p className="soft small">
            {item.error && `${item.error}. `}It goes to {item.target}.
          </p>
          <div className="publication-answers">{canEdit && <Answers item={item} onAnswer={hold} />}</div>
        </>
      ) : (
        <p className="soft" role="status">
          {item && publicationSignal(item.state).word}
        </p>
      )}
    </div>
  );
}
