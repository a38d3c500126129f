import * as z from "zod";
import { Author, editors, people, readers } from "./actors.ts";
import { id, idInUrl, onBoard, page, paging, shortPaging, text, time } from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";
import { OpenQuestion } from "./workflow.ts";

export const ApprovalState = z.enum(["pending", "approved", "rejected", "expired", "withdrawn"]);
export type ApprovalState = z.infer<typeof ApprovalState>;

/** A question that waits for a person, about exact content. When that changes, it is withdrawn and asked afresh. */
export const Approval = z.object({
  id,
  board: z.string(),
  subject: z
    .object({ kind: z.enum(["run", "step", "document", "post"]), key: z.string() })
    .describe("What waits for the answer"),
  ticketId: id.nullable(),
  title: z.string(),
  content: z.string().describe("Markdown"),
  document: z
    .object({ name: z.string(), revision: z.int(), openQuestions: z.array(OpenQuestion) })
    .nullable()
    .describe("Set when the content is the text of this revision of one of the ticket's documents"),
  digest: z.string().describe("Of the title, the content and the document's revision"),
  state: ApprovalState,
  askedBy: Author,
  decidedBy: Author.nullable(),
  note: z.string().nullable(),
  createdAt: time,
  expiresAt: time,
  endedAt: time.nullable(),
});
export type Approval = z.infer<typeof Approval>;

const onApproval = { ...onBoard, id: idInUrl };

export const approvalOperations = {
  listPendingApprovals: operation({
    summary: "List the approvals that wait, across all boards, oldest first",
    store: "everywhere",
    route: { method: "GET", path: "/approvals" },
    roles: people,
    forAnyBoard: true,
    input: z.object(shortPaging),
    reply: page(Approval).extend({ unreachable: z.array(z.string()).describe("Boards that did not answer") }),
    tool: "list_pending_approvals",
  }),
  listApprovals: operation({
    summary: "List a board's approvals, newest first",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/approvals" },
    roles: readers,
    input: z.object({ ...onBoard, state: ApprovalState.optional(), ticketId: idInUrl.optional(), ...paging }),
    reply: page(Approval),
  }),
  getApproval: operation({
    summary: "Read an approval",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/approvals/{id}" },
    roles: readers,
    input: z.object(onApproval),
    reply: Approval,
  }),
  decideApproval: operation({
    summary: "Answer an approval; 409 when it has ended, or is not what you were shown",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/approvals/{id}/decision" },
    roles: editors,
    input: z.object({
      ...onApproval,
      decision: ApprovalState.extract(["approved", "rejected"]),
      digest: z.string().max(64).describe("As you read it"),
      note: text(limits.reasonChars).optional().describe("With a document's rejection, it goes back to the writer"),
    }),
    reply: Approval,
    audited: true,
  }),
};
