import { limits } from "../../../protocol/limits.ts";
import { priorityNames } from "./shapes.ts";

/** What `/api/docs` says. Skills read it before their first call. */
export const reference = (slug: string) => `# The board's API

This board is on Signalbox, which answers these of KittyClaw's routes. Call them with curl, under $KITTYCLAW_API_URL.
Send JSON, and no Authorization header. You act as yourself, whatever \`author\` or \`createdBy\` says in a body.

Below, P stands for /api/projects/${slug}

| Route | Takes | Gives |
|---|---|---|
| GET /api/docs | | this page |
| GET P/tickets | in the query: status, priority, assignedTo, createdBy, search, parentId | tickets, with commentCount |
| GET P/tickets/{id} | | the ticket, with comments, activities, labels and subTickets |
| POST P/tickets | title; optionally description, status, priority, assignedTo, labelIds, parentId | the ticket |
| PATCH P/tickets/{id} | any of title, description, priority, assignedTo ("" clears it), labelIds (replaces all). Not status | the ticket |
| PATCH P/tickets/{id}/status | status: a column's name | the ticket |
| POST P/tickets/{id}/comments | content | the comment |
| GET P/labels | | id, name and color of each |
| GET P/members | | id, name and slug of each |

- The priorities are ${Object.values(priorityNames).join(", ")}.
- A refusal is \`{"error": "…"}\`, and says what to do instead.
- A list of more than ${limits.unpagedItems} tickets is refused: filter it.
- You may not move a ticket to Done unless your prompt says so, nor edit one that is there.
- For anything else, use the board's MCP tools.
`;

const alternatives: [RegExp, string][] = [
  [
    /\/tickets\/\d+\/labels$/,
    "Read labels with GET …/tickets/{id}, and set them with PATCH …/tickets/{id} and labelIds.",
  ],
  [/\/tickets\/\d+\/(activity|comments)$/, "GET …/tickets/{id} has the comments and activities."],
  [/\/comments\/\d+$/, "A comment cannot be changed. Add another."],
  [/\/parent$/, "Use the tool update_ticket, with parentId."],
  [/\/tickets\/\d+\/reorder$/, "Use the tool move_ticket, with beforeId."],
  [/\/schedule$/, "Use the tool wake_me_later."],
  [/\/mentions\/[^/]+$/, "Use GET …/tickets?search= with the name."],
  [/\/(columns|projects(\/[^/]+)?)$/, "The tool get_board describes the board and its columns."],
  [/\/api\/images$/, "Put the file in the folder for attachments that your prompt names."],
];

export const alternativeTo = (path: string) =>
  alternatives.find(([route]) => route.test(path))?.[1] ??
  "Use one of the board's MCP tools. If none does this, it is a person's to do: ask for it in your report.";
