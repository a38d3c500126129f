import { basename } from "node:path";
import type { Board } from "../protocol/boards.ts";
import type { Client } from "../protocol/client.ts";
import { slugify } from "../protocol/fields.ts";
import { limits } from "../protocol/limits.ts";
import { readEveryPage } from "../protocol/paging.ts";
import { repositoryName } from "../protocol/words.ts";
import type { Repository } from "../runner/git/repository.ts";
import { CommandFailure } from "./failure.ts";

export async function readBoards(api: Client): Promise<Board[]> {
  const entries = await readEveryPage(api.listBoards);
  return Promise.all(entries.map(({ slug }) => api.getBoard({ slug })));
}

export const suggestBoardName = (repository: Repository) =>
  basename(repository.root).slice(0, limits.nameChars).toWellFormed();

/** The repository's own board, preferably the one that it was attached to; else an unused one of its name. */
export function findBoardFor(repository: Repository, boards: Board[], attachedTo?: string): Board | undefined {
  const own = boards.filter((board) => board.repository === repository.identity);
  const namesake = slugify(suggestBoardName(repository));
  return (
    own.find(({ slug }) => slug === attachedTo) ??
    own[0] ??
    boards.find((board) => board.repository === null && board.slug === namesake)
  );
}

export function createBoardFor(
  repository: Repository,
  api: Client,
  boards: Board[],
  name = suggestBoardName(repository),
) {
  const stem = slugify(name).slice(0, 40) || "board";
  let slug = stem;
  for (let n = 2; boards.some((board) => board.slug === slug); n++) slug = `${stem}-${n}`;
  return api.createBoard({ name, slug, repository: repository.identity });
}

export function requireSameRepository(board: Board, repository: Repository): void {
  if (board.repository === null || board.repository === repository.identity) return;
  throw new CommandFailure(
    `The board ${board.slug} is for ${repositoryName(board.repository)}, and ${repository.root} is ${repositoryName(repository.identity)}. ` +
      "Choose another board, or clear the repository in the board's settings.",
  );
}
