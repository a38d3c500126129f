import type { Link, Root } from "mdast";
import { findAndReplace } from "mdast-util-find-and-replace";
import type { Board } from "../../protocol/boards.ts";
import { ticketPath } from "../board/context.ts";

const reference = (url: string, value: string): Link => ({
  type: "link",
  url,
  children: [{ type: "text", value }],
  data: { hProperties: { className: ["reference"] } },
});

/** A remark plugin that links `#12` to its ticket and `@name` to that member's tickets. */
export function linkReferences({ slug, members }: Pick<Board, "slug" | "members">) {
  const mention = (written: string, name: string) => {
    const member = members.find((each) => each.name === name.toLowerCase());
    return member ? reference(`/boards/${slug}?assignee=${member.name}`, written) : false;
  };
  return (tree: Root) =>
    findAndReplace(
      tree,
      [
        [/(?<![\w/&])#([1-9]\d{0,8})\b/g, (written, id) => reference(ticketPath(slug, Number(id)), written)],
        [/(?<![\w/])@([a-z0-9][a-z0-9-]*)/gi, mention],
      ],
      { ignore: ["link", "linkReference"] },
    );
}
