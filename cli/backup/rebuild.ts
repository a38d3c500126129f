import { plural } from "../../protocol/words.ts";
import { connect } from "../connection.ts";
import { findLastingCredentials, type Place } from "../credentials.ts";
import { show } from "../output.ts";

export async function rebuild(place: Place): Promise<void> {
  const result = await connect(findLastingCredentials(place)).rebuildDirectory({});
  const { boards, corrected, emptyBoards } = result;
  const outcome = corrected === 0 ? "Nothing was wrong" : `Corrected ${plural(corrected, "row")}`;
  const empty = emptyBoards.map((slug) => ` The board ${slug} has nothing stored: delete it, or restore a backup.`);
  show(result, `Compared the directory with ${plural(boards, "board")}. ${outcome}.${empty.join("")}`);
}
