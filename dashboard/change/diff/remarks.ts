/** Comments on lines, which are collected and then sent as one comment on the ticket. */
import { codeBlock, shorten } from "../../../protocol/words.ts";
import { shortCommit } from "../../ui/format.ts";
import type { Line } from "./files.ts";

const QUOTED_CHARS = 500;

export interface Spot extends Pick<Line, "sign" | "number" | "code"> {
  commit: string;
  path: string;
}

export interface Remark extends Spot {
  text: string;
}

export const keyOf = ({ commit, path, sign, number }: Spot) => `${commit} ${sign}${number} ${path}`;

export const nameLine = ({ sign, number }: Pick<Line, "sign" | "number">) =>
  `${sign === "-" ? "removed line" : "line"} ${number}`;

export const quote = (spot: Spot) =>
  `${spot.path}, ${nameLine(spot)}, at ${shortCommit(spot.commit)}\n${spot.sign} ${shorten(spot.code, QUOTED_CHARS)}`;

/** The path and the code are an agent's, so both stand in a code block, where they can format or mention nothing. */
export const toComment = (remarks: Remark[]) =>
  remarks.map((remark) => `${codeBlock(quote(remark))}\n\n${remark.text.trim()}`).join("\n\n");
