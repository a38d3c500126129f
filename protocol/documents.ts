/** What is delivered other than as code: a ticket's documents and attachments, and an agent's notebook. */
import * as z from "zod";
import { Author, editors, people, readers } from "./actors.ts";
import { filledText, id, idInUrl, line, nothing, onBoard, page, shortPaging, slug, text, time } from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";

/** One revision of a document, without its text. */
export const DocumentRevision = z.object({
  ticketId: id,
  name: z.string(),
  revision: z.int().describe("Counts from 1. A revision never changes"),
  author: Author,
  createdAt: time.describe("When this revision was written"),
});
export type DocumentRevision = z.infer<typeof DocumentRevision>;

const Document = DocumentRevision.extend({ body: z.string().describe("Markdown") });

export const Attachment = z.object({
  id,
  ticketId: id.nullable().describe("Null while it is loose"),
  name: z.string(),
  mediaType: z.string().describe("What it is served as: a raster image's type, or else application/octet-stream"),
  sizeBytes: z.int(),
  author: Author,
  createdAt: time,
});
export type Attachment = z.infer<typeof Attachment>;

export const Notebook = z.object({
  body: z.string(),
  revision: z.int().describe("0 until it is first written"),
  author: Author.nullable().describe("Who wrote it last"),
  updatedAt: time.nullable(),
});
export type Notebook = z.infer<typeof Notebook>;

const fileName = line(limits.fileNameChars).refine(
  (name) => !/[/\\\p{Cc}\p{Bidi_Control}]/u.test(name),
  "Use a file's name, with no folder and no control characters",
);
const content = z.instanceof(Uint8Array);

export const file = { name: fileName, content: content.refine(({ length }) => length > 0, "Is empty") };

const onTicket = { ...onBoard, id: idInUrl.describe("The ticket") };
const onDocument = { ...onTicket, name: slug.describe("The document's name, such as plan or audit-report") };
const onAttachment = { ...onBoard, id: idInUrl };
const onAgent = { ...onBoard, name: slug.describe("The agent. An agent may name only itself") };
const authors = [...editors, "agent"] as const;

export const documentOperations = {
  listDocuments: operation({
    summary: "List a ticket's documents by name, each at its latest revision",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/tickets/{id}/documents" },
    roles: readers,
    input: z.object({ ...onTicket, ...shortPaging }),
    reply: page(DocumentRevision),
    tool: "list_documents",
  }),
  getDocument: operation({
    summary: "Read a ticket's document",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/tickets/{id}/documents/{name}" },
    roles: readers,
    input: z.object({ ...onDocument, revision: idInUrl.optional().describe("Left out, the latest") }),
    reply: Document,
    versioned: true,
    tool: "get_document",
  }),
  putDocument: operation({
    summary: "Write a Markdown document on a ticket. A name that is in use gets a new revision, and keeps the old ones",
    store: "board",
    route: { method: "PUT", path: "/boards/{slug}/tickets/{id}/documents/{name}" },
    roles: authors,
    input: z.object({
      ...onDocument,
      body: filledText(limits.documentChars).describe("The whole text"),
      ifRevision: z.int().optional().describe("Refuse with 412 unless this is the latest revision; 0 for a new name"),
    }),
    reply: DocumentRevision,
    versioned: true,
    tool: "write_document",
  }),
  listDocumentRevisions: operation({
    summary: "List a document's revisions, newest first",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/tickets/{id}/documents/{name}/revisions" },
    roles: readers,
    input: z.object({ ...onDocument, ...shortPaging }),
    reply: page(DocumentRevision),
  }),
  deleteDocument: operation({
    summary: "Delete a document with all its revisions",
    store: "board",
    route: { method: "DELETE", path: "/boards/{slug}/tickets/{id}/documents/{name}" },
    roles: editors,
    input: z.object(onDocument),
    reply: nothing,
    audited: true,
  }),

  listAttachments: operation({
    summary: "List a ticket's attachments, oldest first",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/tickets/{id}/attachments" },
    roles: readers,
    input: z.object({ ...onTicket, ...shortPaging }),
    reply: page(Attachment),
  }),
  createAttachment: operation({
    summary: "Attach a file to a ticket. The body is the file's bytes",
    store: "board",
    route: {
      method: "POST",
      path: "/boards/{slug}/tickets/{id}/attachments",
      status: 201,
      raw: "request",
      maxBytes: limits.attachmentBytes,
    },
    roles: authors,
    input: z.object({ ...onTicket, ...file }),
    reply: Attachment,
  }),
  createLooseAttachment: operation({
    summary: "Upload a file for a text that is still being written. It joins the first ticket whose text links to it",
    store: "board",
    route: {
      method: "POST",
      path: "/boards/{slug}/attachments",
      status: 201,
      raw: "request",
      maxBytes: limits.attachmentBytes,
    },
    roles: editors,
    input: z.object({ ...onBoard, ...file }),
    reply: Attachment,
  }),
  getAttachmentContent: operation({
    summary: "Download an attachment. The reply is the file's bytes",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/attachments/{id}/content", raw: "reply" },
    roles: readers,
    input: z.object(onAttachment),
    reply: Attachment.pick({ name: true, mediaType: true }).extend({ content }),
  }),
  deleteAttachment: operation({
    summary: "Delete an attachment",
    store: "board",
    route: { method: "DELETE", path: "/boards/{slug}/attachments/{id}" },
    roles: editors,
    input: z.object(onAttachment),
    reply: nothing,
    audited: true,
  }),

  getNotebook: operation({
    summary: "Read the notebook that an agent keeps between runs",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/members/{name}/notebook" },
    roles: [...people, "agent"],
    input: z.object(onAgent),
    reply: Notebook,
    versioned: true,
    tool: "get_notebook",
  }),
  putNotebook: operation({
    summary: "Replace the text of an agent's notebook, which it is given in each prompt",
    store: "board",
    route: { method: "PUT", path: "/boards/{slug}/members/{name}/notebook" },
    roles: authors,
    input: z.object({
      ...onAgent,
      body: text(limits.notebookChars).describe("The whole text: what is left out is gone"),
      ifRevision: z.int().describe("The revision that was read. With any other, the reply is 412"),
    }),
    reply: Notebook,
    versioned: true,
    tool: "write_notebook",
  }),
};
