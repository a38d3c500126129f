import "./boards.css";
import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { Link, useLocation } from "wouter";
import type { Board, BoardEntry, ColumnRole } from "../../protocol/boards.ts";
import { plural } from "../../protocol/words.ts";
import { api, change, read, readAll, refresh, SLOW_POLL_MS } from "../api/queries.ts";
import { HaltButton, HaltNotice } from "../board/Halts.tsx";
import { Spend } from "../board/Spend.tsx";
import { boardSignal } from "../board/signal.ts";
import { useMe } from "../shell/me.ts";
import { Command } from "../ui/Command.tsx";
import { DialogButton } from "../ui/Dialog.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Input } from "../ui/Field.tsx";
import { type Fields, Form } from "../ui/Form.tsx";
import { Lamp } from "../ui/Lamp.tsx";
import { Pending } from "../ui/Pending.tsx";

export default function BoardList() {
  const { canHaltAll, isAdmin } = useMe();
  const boards = useQuery(readAll("listBoards", {}));
  const workspace = useQuery({ ...read("getWorkspace", {}), refetchInterval: SLOW_POLL_MS });
  const halt = workspace.data?.halt;
  return (
    <div className="page">
      <title>Boards · Signalbox</title>
      <div className="row">
        <h1 className="grow">Boards</h1>
        {canHaltAll && halt === null && (
          <HaltButton verb="Halt all" what="every board" halt={(reason) => change("haltWorkspace", { reason })} />
        )}
        {isAdmin && <NewBoard />}
      </div>
      {halt && <HaltNotice halt={halt} resume={() => change("resumeWorkspace", {})} />}
      {workspace.isError && <Pending query={workspace} />}
      <Pending query={boards} />
      {boards.data?.length === 0 && (
        <div className="panel">
          <Empty title="No boards yet">
            <p>A board holds one repository's tickets. Run this in a repository to make its board and set it up:</p>
            <Command text="signalbox init" />
          </Empty>
        </div>
      )}
      <ul className="board-tiles">
        {boards.data?.map((entry) => (
          <BoardTile key={entry.slug} entry={entry} haltedWithAll={Boolean(halt)} />
        ))}
      </ul>
    </div>
  );
}

const counted: [ColumnRole, string][] = [
  ["todo", "To do"],
  ["in-progress", "In progress"],
  ["blocked", "Blocked"],
  ["review", "To review"],
];

const ticketsIn = (board: Board, role: ColumnRole) =>
  board.columns.find((column) => column.role === role)?.ticketCount ?? 0;

function BoardTile({ entry, haltedWithAll }: { entry: BoardEntry; haltedWithAll: boolean }) {
  const { data: board, isError } = useQuery({
    ...read("getBoard", { slug: entry.slug }),
    refetchInterval: SLOW_POLL_MS,
  });
  // A board gets its copy of the workspace's halt a moment later, so the workspace's own word counts here.
  const halted = haltedWithAll || Boolean(board?.halts.some(({ source }) => source !== "workspace"));
  return (
    <li>
      <Link href={`/boards/${entry.slug}`} className="board-tile panel padded stack">
        <div>
          <div className="row">
            <h2 className="grow one-line">{board?.name ?? entry.name}</h2>
            {isError ? <Lamp aspect="dark" word="Unknown" /> : board && <Lamp {...boardSignal(board, halted)} />}
          </div>
          <p className="soft small one-line">
            {board?.repository?.replace(/^root:.*/, "Local repository") ?? entry.slug}
          </p>
        </div>
        <dl>
          {counted.map(([role, word]) => (
            <div key={role} data-role={board && ticketsIn(board, role) > 0 ? role : undefined}>
              <dt className="soft small">{word}</dt>
              <dd>{board ? ticketsIn(board, role) : "–"}</dd>
            </div>
          ))}
        </dl>
        {board && (
          <div className="row soft small">
            <span>{plural(board.runnersOnline, "runner")}</span>
            <Spend board={board} />
          </div>
        )}
      </Link>
    </li>
  );
}

function NewBoard() {
  const [, navigate] = useLocation();
  async function create(fields: Fields) {
    const board = await api.createBoard({ name: fields.text("name"), slug: fields.text("slug") || undefined });
    navigate(`/boards/${board.slug}`);
    await refresh(undefined, new Set(["listBoards"]));
  }
  return (
    <DialogButton title="New board" button={{ look: "primary", icon: Plus, children: "New board" }}>
      {(close) => (
        <Form submit="Create board" onSubmit={create} onCancel={close}>
          <Input name="name" label="Name" required autoFocus />
          <Input
            name="slug"
            label="Slug"
            hint="Its name in links and commands. Left empty, it is made from the name."
          />
        </Form>
      )}
    </DialogButton>
  );
}
