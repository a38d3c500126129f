import { useQuery } from "@tanstack/react-query";
import type { Publication } from "../../protocol/publishing.ts";
import { headlineOf } from "../../protocol/publishing-words.ts";
import { polled } from "../alerts/polling.ts";
import { read } from "../api/queries.ts";
import { useMe } from "../shell/me.ts";
import { Pending } from "../ui/Pending.tsx";
import { Time } from "../ui/Time.tsx";
import { Answers } from "./Answers.tsx";
import { publicationSignal } from "./signals.ts";
import { Verbatim } from "./Verbatim.tsx";

const isShort = ({ content }: Publication) => content.length <= 600 && content.split("\n").length <= 12;

/** An answer is about exact content, so the buttons come only under all of it. A long item is answered on its own page. */
export default function PublicationInInbox({ id, hold }: { id: number; hold: () => void }) {
  const query = useQuery({
    ...read("getPublication", { id }),
    refetchOnMount: "always",
    refetchInterval: ({ state }) => state.data?.state === "sending" && polled.refetchInterval,
  });
  const item = query.data;
  if (item && !isShort(item)) return <p className="publication-excerpt soft small">{headlineOf(item)}</p>;
  return (
    <div className="publication-in-inbox stack tight">
      {item ? <Whole item={item} hold={hold} /> : <Pending query={query} />}
    </div>
  );
}

function Whole({ item, hold }: { item: Publication; hold: () => void }) {
  const { state, error, target, notBefore } = item;
  const { canEdit } = useMe();
  return (
    <>
      <Verbatim item={item} />
      {["pending", "unknown", "failed"].includes(state) ? (
        <>
          <p className="soft small">
            {error && `${error}. `}It goes to {target}
            {notBefore && (
              <>
                , at the earliest <Time at={notBefore} />
              </>
            )}
            .
          </p>
          <div className="publication-answers">{canEdit && <Answers item={item} onAnswer={hold} />}</div>
        </>
      ) : (
        <p className="soft" role="status">
          {publicationSignal(state).word}
        </p>
      )}
    </>
  );
}
