import { useQuery } from "@tanstack/react-query";
import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Ticket } from "../../protocol/tickets.ts";
import { read, readAll } from "../api/queries.ts";
import { BoardLink } from "../board/BoardLink.tsx";
import { roleOf, ticketPath, useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton, Button } from "../ui/Button.tsx";
import { LampGlass } from "../ui/Lamp.tsx";
import { NewTicket } from "./NewTicket.tsx";
import { saveFields } from "./save.ts";
import { TicketPicker } from "./TicketPicker.tsx";

export function Relations({ ticket }: { ticket: Ticket }) {
  const { slug } = useBoard();
  const { id, parentId, dependsOn, subTickets } = ticket;
  const [adding, setAdding] = useState(false);
  const children = useQuery({ ...readAll("listTickets", { slug, parentId: id }), enabled: subTickets.total > 0 });
  const setParent = (child: Ticket, parentId: number | null) => saveFields(slug, child, "parent", { parentId });
  const setDependencies = (ids: number[]) => saveFields(slug, ticket, "dependencies", { dependsOn: ids });

  return (
    <>
      <Group
        name="Parent"
        add={<Picker title="Choose the parent" but={[id]} pick={(other) => setParent(ticket, other)} />}
      >
        {parentId !== null && <RelatedById id={parentId} unlink={() => setParent(ticket, null)} />}
      </Group>
      <Group
        name={subTickets.total > 0 ? `Sub-tickets · ${subTickets.done}/${subTickets.total} done` : "Sub-tickets"}
        add={<Button look="quiet" icon={Plus} label="New sub-ticket" onClick={() => setAdding(true)} />}
      >
        {subTickets.total > 0 &&
          children.data?.map((child) => (
            <Related key={child.id} id={child.id} ticket={child} unlink={() => setParent(child, null)} />
          ))}
      </Group>
      <Group
        name="Depends on"
        add={
          <Picker
            title="Add a dependency"
            but={[id, ...dependsOn]}
            pick={(other) => setDependencies([...dependsOn, other])}
          />
        }
      >
        {dependsOn.map((other) => (
          <RelatedById
            key={other}
            id={other}
            unlink={() => setDependencies(dependsOn.filter((each) => each !== other))}
          />
        ))}
      </Group>
      {adding && <NewTicket parentId={id} onClose={() => setAdding(false)} />}
    </>
  );
}

function Group({ name, add, children }: { name: string; add: ReactNode; children: ReactNode }) {
  return (
    <div className="relations">
      <div className="row">
        <h3 className="grow">{name}</h3>
        {useMe().canEdit && add}
      </div>
      <ul className="related">{children}</ul>
    </div>
  );
}

interface RelatedProps {
  id: number;
  unlink: () => Promise<unknown>;
}

function RelatedById(props: RelatedProps) {
  const { data } = useQuery(read("getTicket", { slug: useBoard().slug, id: props.id }));
  return <Related {...props} ticket={data} />;
}

function Related({ id, ticket, unlink }: RelatedProps & { ticket: Ticket | undefined }) {
  const board = useBoard();
  return (
    <li>
      <BoardLink href={ticketPath(board.slug, id)} title={ticket && `${ticket.title} (${ticket.status})`}>
        <LampGlass aspect={ticket && roleOf(board, ticket.status) === "done" ? "clear" : "dark"} />
        <span className="one-line">
          <span className="soft">#{id}</span> {ticket?.title}
        </span>
        <span className="unseen">{ticket?.status}</span>
      </BoardLink>
      {useMe().canEdit && <ActionButton look="quiet" icon={X} label={`Unlink #${id}`} action={unlink} />}
    </li>
  );
}

function Picker({ title, ...search }: { title: string; but: number[]; pick: (id: number) => Promise<unknown> }) {
  return <TicketPicker title={title} button={{ look: "quiet", icon: Plus, label: title }} {...search} />;
}
