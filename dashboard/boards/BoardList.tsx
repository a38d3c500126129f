import "./boards.css";
import type { Status } from "../../protocol/status.ts";
import { useMe } from "../shell/me.ts";
import { Empty } from "../ui/Empty.tsx";
import { BoardRow } from "./BoardRow.tsx";
import { glanceAt } from "./glance.ts";
import { NewBoardButton } from "./NewBoardButton.tsx";

export function BoardList({ status }: { status: Status }) {
  const { isAdmin, canEdit } = useMe();
  return (
    <section className="group" aria-label="Boards">
      <div className="group-head">
        <h2>Boards</h2>
        {isAdmin && (
          <NewBoardButton look="quiet" offersCommand>
            New board
          </NewBoardButton>
        )}
      </div>
      <div className="panel boards">
        {status.boards.length === 0 ? (
          <Empty title="No boards yet">
            <p>{isAdmin ? "Make one for each repository." : "An admin can make one, or give you access to one."}</p>
            {isAdmin && (
              <p>
                Or bring yours over with <code>signalbox import kittyclaw</code>.
              </p>
            )}
          </Empty>
        ) : (
          <table>
            <thead className="soft small">
              <tr>
                <th>Board</th>
                <th>State</th>
                <th className="figure">For you</th>
                <th className="figure wide-only">To do</th>
                <th className="figure wide-only">Doing</th>
                <th className="figure wide-only">Today</th>
                {canEdit && (
                  <th className="board-halt">
                    <span className="unseen">Halt or resume</span>
                  </th>
                )}
              </tr>
            </thead>
            <tbody>
              {glanceAt(status).map((glance) => (
                <BoardRow key={glance.board.slug} {...glance} />
              ))}
            </tbody>
          </table>
        )}
      </div>
    </section>
  );
}
