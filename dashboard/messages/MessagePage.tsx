import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { Message } from "../../protocol/messages.ts";
import { fileSize } from "../../protocol/words.ts";
import { read } from "../api/queries.ts";
import { BackLink } from "../ui/BackLink.tsx";
import { Button } from "../ui/Button.tsx";
import { Facts } from "../ui/Facts.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Pending } from "../ui/Pending.tsx";
import { saveFile } from "../ui/save-file.ts";
import { Time } from "../ui/Time.tsx";
import { MessageActions } from "./MessageActions.tsx";
import { pollFor, signalOf, subjectOf } from "./signals.ts";
import { From, TicketLink } from "./Whereabouts.tsx";

export function MessagePage({ id }: { id: number }) {
  const query = useQuery({
    ...read("getMessage", { id }),
    refetchInterval: ({ state }) => pollFor(state.data && [state.data]),
  });
  return (
    <div className="page message-page">
      <BackLink href="/messages">Messages</BackLink>
      <Pending query={query} />
      {query.data && <Letter message={query.data} />}
    </div>
  );
}

/** As plain text: nothing in it is a link, and nothing is fetched for it. */
function Letter({ message }: { message: Message & { text: string } }) {
  const { id, sender, recipients, text, files } = message;
  const { aspect, word } = signalOf(message);
  const facts = {
    From: <From message={message} />,
    ...(sender.whyUnverified && { "Why it is not verified": sender.whyUnverified }),
    To: recipients.join(", ") || null,
    Board: message.board,
    Received: <Time at={message.receivedAt} />,
  };
  return (
    <>
      <title>{`Message ${id} · Signalbox`}</title>
      <h1>{subjectOf(message)}</h1>
      <Notice aspect={aspect} title={`${word}.`}>
        {message.reason} <TicketLink message={message} />
      </Notice>
      <Facts className="message-facts" facts={facts} missing="None" />
      {text && <p className="panel padded message-text">{text}</p>}
      <div className="row message-files">
        {text && (
          <Button look="quiet" icon={Download} onClick={() => saveFile(`message-${id}.txt`, text)}>
            The text
          </Button>
        )}
        {files.map((file) => (
          <a
            key={file.id}
            href={`/api/v1/messages/${id}/files/${file.id}`}
            className="button"
            data-look="quiet"
            download
          >
            <Download />
            <span className="one-line">{file.name}</span> ({fileSize(file.sizeBytes)})
          </a>
        ))}
      </div>
      <MessageActions message={message} />
    </>
  );
}
