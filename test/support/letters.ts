import { randomUUID } from "node:crypto";
import type { Client } from "../../protocol/client.ts";

/** Hands a control plane a plain email that nothing verifies, with one file if it is given. */
export function sendLetter(
  api: Client,
  { from = "stranger@example.net", to = "inbox@example.com", subject, text, file = "" },
) {
  const part = (type: string, body: string, more = "") => `--part\nContent-Type: ${type}\n${more}\n${body}\n`;
  const raw = [
    `From: ${from}\nTo: ${to}\nSubject: ${subject}\nMessage-ID: <${randomUUID()}@example.net>\n`,
    'Content-Type: multipart/mixed; boundary="part"\n\n',
    part("text/plain; charset=utf-8", text),
    file && part("text/csv", "order,total\n7,12.50", `Content-Disposition: attachment; filename="${file}"\n`),
    "--part--\n",
  ];
  return api.deliverEmail({ content: new TextEncoder().encode(raw.join("").replaceAll("\n", "\r\n")) });
}
