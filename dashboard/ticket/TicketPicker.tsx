import "./picker.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { limits } from "../../protocol/limits.ts";
import { read } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { ActionButton, type ButtonProps } from "../ui/Button.tsx";
import { DialogButton } from "../ui/Dialog.tsx";
import { Input } from "../ui/Field.tsx";
import { Pending } from "../ui/Pending.tsx";
import { useSettled } from "../ui/settled.ts";

interface SearchProps {
  but?: number[];
  pick: (id: number) => Promise<unknown>;
}

export function TicketPicker({ title, button, but, pick }: SearchProps & { title: string; button: ButtonProps }) {
  return (
    <DialogButton title={title} button={button}>
      {(close) => <TicketSearch but={but} pick={(id) => pick(id).then(close)} />}
    </DialogButton>
  );
}

const MATCHES = 8;

export function TicketSearch({ but = [], pick }: SearchProps) {
  const [typed, setTyped] = useState("");
  const q = useSettled(typed.trim()) || undefined;
  const found = useQuery({
    ...read("listTickets", { slug: useBoard().slug, q, limit: MATCHES + but.length }),
    placeholderData: keepPreviousData,
  });
  const matches = found.data?.items.filter(({ id }) => !but.includes(id)).slice(0, MATCHES);
  return (
    <>
      <Input
        name="q"
        label="Find a ticket"
        placeholder="Words, or a number such as #12"
        maxLength={limits.searchChars}
        autoFocus
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      <Pending query={found} />
      <div className="stack tight matches">
        {matches?.map(({ id, title, status }) => (
          <ActionButton key={id} look="quiet" action={() => pick(id)}>
            #{id} <span className="one-line grow">{title}</span> {status}
          </ActionButton>
        ))}
        {matches?.length === 0 && <p className="soft">No {but.length > 0 && "other "}ticket matches.</p>}
      </div>
    </>
  );
}
