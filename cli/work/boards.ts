import type { Board } from "../../protocol/boards.ts";
import { dollars, repositoryName } from "../../protocol/words.ts";
import { readBoards } from "../boards.ts";
import { connect } from "../connection.ts";
import { apiAt, findCredentials, type Place } from "../credentials.ts";
import { commandLine } from "../installation.ts";
import { show } from "../output.ts";
import { table } from "../table.ts";
import { findTarget } from "../target.ts";
import { coloured, describeHalt, facts, heading, paragraphs, section } from "../words.ts";

const openTickets = ({ columns }: Board) =>
  columns.reduce((sum, { role, ticketCount }) => sum + (role === "done" ? 0 : ticketCount), 0);

function spend({ today, policy }: Board): string {
  const budget = policy.dailyBudgetUsd === null ? "" : ` of ${dollars(policy.dailyBudgetUsd)}`;
  return `${dollars(today.spentUsd)}${budget}`;
}

function activity({ halts, jobs, runnersOnline }: Board): string {
  if (halts.length > 0) return "halted";
  if (jobs.running > 0) return "running";
  return runnersOnline > 0 ? "idle" : "no runner";
}

export async function list(flags: Place): Promise<void> {
  const items = await readBoards(apiAt(flags));
  const words = table(items, {
    board: ({ slug }) => slug,
    state: (board) => coloured(activity(board)),
    open: openTickets,
    today: spend,
    name: ({ name }) => name,
  });
  show({ items }, items.length > 0 ? words : `No boards yet. \`${commandLine("init")}\` makes one for a repository.`);
}

export async function create(name: string, flags: Place & { slug?: string }): Promise<void> {
  const connection = findCredentials(flags);
  const board = await connect(connection).createBoard({ name, slug: flags.slug });
  const attach = commandLine("init", "--board", board.slug);
  show(board, `Created ${connection.url}/boards/${board.slug}\nTo attach a repository, run \`${attach}\` in it.`);
}

export async function view(named: string | undefined, flags: Place): Promise<void> {
  const { api, slug, connection } = await findTarget({ ...flags, board: named ?? flags.board });
  const board = await api.getBoard({ slug });
  const { columns, members, jobs, halts, problems } = board;
  const namesOf = (kind: string) => members.flatMap((member) => (member.kind === kind ? member.name : [])).join(", ");
  const summary = facts({
    Address: `${connection.url}/boards/${slug}`,
    Repository: board.repository && repositoryName(board.repository),
    State: coloured(activity(board)),
    Jobs: `${jobs.running} running, ${jobs.ready} waiting`,
    Today: spend(board),
    Tickets: columns.map(({ name, ticketCount }) => `${name} ${ticketCount}`).join(", "),
    Agents: namesOf("agent"),
    People: namesOf("person"),
  });
  const troubles = [...halts.map(describeHalt), ...problems.map(({ severity, title }) => `${severity}: ${title}`)];
  show(board, paragraphs(`${heading(board.name)}\n${summary}`, section("Needs you", troubles.join("\n"))));
}
