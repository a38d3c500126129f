import "./commands.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { useState } from "react";
import {
  Autocomplete,
  Dialog,
  Header,
  Input,
  Menu,
  MenuItem,
  MenuSection,
  Modal,
  ModalOverlay,
  TextField,
} from "react-aria-components";
import { flushSync } from "react-dom";
import { useLocation } from "wouter";
import { limits } from "../../protocol/limits.ts";
import { explain } from "../api/errors.ts";
import { read } from "../api/queries.ts";
import { ticketPath } from "../board/context.ts";
import { ResultTitle, Snippet } from "../search/Snippet.tsx";
import { Button } from "../ui/Button.tsx";
import { useSettled } from "../ui/settled.ts";
import { useChoices } from "./choices.ts";
import { Keys } from "./Keys.tsx";

const TICKETS_SHOWN = 8;

export default function Palette({ close }: { close: () => void }) {
  const [, navigate] = useLocation();
  const [opener] = useState(document.activeElement);
  const [typed, setTyped] = useState("");
  const groups = useChoices(typed.trim());
  const { tickets, note } = useTickets(typed.trim());

  /** The focus goes back first, since a command may be about what had it, or may move it. */
  function choose(action: () => unknown) {
    flushSync(close);
    if (opener instanceof HTMLElement) opener.focus();
    action();
  }

  return (
    <ModalOverlay className="scrim palette-scrim" isOpen isDismissable onOpenChange={close}>
      <Modal className="dialog palette">
        <Dialog aria-label="Search or jump to">
          <Autocomplete inputValue={typed} onInputChange={setTyped}>
            <div className="palette-field">
              <Search />
              <TextField aria-label="A board, a screen, a command or words in a ticket" autoFocus className="grow">
                <Input placeholder="Board, screen, command, #12 or any words" maxLength={limits.searchChars} />
              </TextField>
              <Button look="quiet" onClick={close}>
                Close
              </Button>
            </div>
            <Menu className="palette-choices" aria-label="Choices" autoFocus="first" shouldFocusWrap>
              {groups.map(([group, commands]) => (
                <MenuSection key={group} id={group}>
                  <Header>{group}</Header>
                  {commands.map(({ title, key, action }, index) => (
                    <MenuItem
                      key={`${title} ${index}`}
                      id={`${group} ${title} ${index}`}
                      textValue={title}
                      onAction={() => choose(action)}
                    >
                      <span className="grow one-line">{title}</span>
                      {key && <Keys of={key} />}
                    </MenuItem>
                  ))}
                </MenuSection>
              ))}
              {tickets.length > 0 && (
                <MenuSection id="found">
                  <Header>Tickets</Header>
                  {tickets.map((result) => {
                    const path = ticketPath(result.board, result.ticketId);
                    return (
                      <MenuItem
                        key={path}
                        id={path}
                        textValue={result.title}
                        onAction={() => choose(() => navigate(path))}
                      >
                        <span className="grow">
                          <span className="palette-title one-line">
                            <ResultTitle result={result} />
                          </span>
                          <Snippet result={result} />
                        </span>
                        <span className="palette-source soft small one-line">
                          {result.boardName} #{result.ticketId}
                        </span>
                      </MenuItem>
                    );
                  })}
                </MenuSection>
              )}
            </Menu>
          </Autocomplete>
          <p className="palette-note soft small" role="status">
            {note}
          </p>
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}

/** Each search asks every board, so one letter starts none. */
function useTickets(typed: string) {
  const q = useSettled(typed);
  const isWorthAsking = typed.length > 1 && q.length > 1;
  const { data, error, isPlaceholderData } = useQuery({
    ...read("searchTickets", { q, limit: TICKETS_SHOWN }),
    enabled: isWorthAsking,
    placeholderData: keepPreviousData,
  });
  if (!isWorthAsking) return { tickets: [] };
  if (!data) return { tickets: [], note: error && explain(error) };
  if (data.unreachable.length > 0)
    return { tickets: data.items, note: `There may be more: no answer from ${data.unreachable.join(", ")}.` };
  return { tickets: data.items, note: data.items.length === 0 && !isPlaceholderData && "No ticket matches." };
}
