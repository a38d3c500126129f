import "./storage.css";
import { useQuery } from "@tanstack/react-query";
import { fileSize } from "../../protocol/words.ts";
import { read } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { Facts } from "../ui/Facts.tsx";
import { Pending } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";

export function StorageUse() {
  const query = useQuery(read("getStorage", { slug: useBoard().slug }));
  const { data } = query;
  return (
    <section className="panel padded stack" aria-label="Storage">
      <SectionHead title="Storage">The policy says how long transcripts and history are kept.</SectionHead>
      <Pending query={query} />
      {data && (
        <Facts
          className="storage-facts"
          facts={{
            Used: `${fileSize(data.usedBytes)} of ${fileSize(data.limitBytes)}`,
            Transcripts: fileSize(data.transcriptBytes),
            Attachments: fileSize(data.attachmentBytes),
            "Tickets and history": fileSize(data.otherBytes),
          }}
        />
      )}
    </section>
  );
}
