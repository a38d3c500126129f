/** Markdown refers to an attachment by the path of its content. */
export const attachmentPath = (slug: string, id: number) => `/api/v1/boards/${slug}/attachments/${id}/content`;

/** The attachments of this board that a text refers to. */
export function attachmentsLinked(slug: string, text: string): number[] {
  const links = text.matchAll(/\/api\/v1\/boards\/([a-z0-9-]+)\/attachments\/(\d{1,15})\/content/g);
  return [...new Set([...links].flatMap(([, board, id]) => (board === slug ? [Number(id)] : [])))];
}
