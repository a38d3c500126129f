/** Finds the earlier messages that a mail program appends to a reply. When in doubt, it leaves the text whole. */

const isQuoted = (line: string) => line.startsWith(">");
const isBlank = (line: string) => line.trim() === "";

/** The line above a quotation gives a date, says who wrote it, and ends in a colon. */
const ATTRIBUTION = [/\d{4}|\d:\d\d/, /@|wrote|écrit|schrieb|escribió|scritto|schreef|escreveu/, /[:：]\s*$/];
const isAttribution = (text: string) => ATTRIBUTION.every((part) => part.test(text));

/** Outlook does not mark what it quotes. It starts with a rule, or with none, and a block of headers. */
const OUTLOOK_RULE = /^(_{10,}|-{10,}|-{3,} ?(Original Message|Ursprüngliche Nachricht|Message d'origine) ?-{3,})\s*$/i;
const OUTLOOK_HEADERS =
  /^(From|Von|De|Da|Van)\s?: .*\n((Sent|Gesendet|Envoyé|Enviado|Inviato|Verzonden)( el)?\s?: .*|(Date|Datum)\s?: .* (at|um|à) )\d/;
const FORWARD = /^-+ ?Forwarded message ?-+|^Begin forwarded message:/im;

function withoutOutlookHistory(lines: string[]): string[] {
  const start = lines.findIndex((line, at) => OUTLOOK_HEADERS.test(`${line}\n${lines[at + 1]}`));
  if (start < 0) return lines;
  const above = lines.slice(0, start).findLastIndex((line) => !isBlank(line));
  return lines.slice(0, OUTLOOK_RULE.test(lines[above] ?? "") ? above : start);
}

/** Only a quotation that ends the text, or all but its signature. One that is answered below is part of the answer. */
function withoutLastQuotation(lines: string[]): string[] {
  const signature = lines.findLastIndex((line) => /^-- ?$/.test(line));
  const end = signature > lines.findLastIndex(isQuoted) ? signature : lines.length;
  const last = lines.slice(0, end).findLastIndex((line) => !isQuoted(line) && !isBlank(line));
  const opening = lines.slice(last + 1, end).find(isQuoted);
  if (opening === undefined) return lines;
  // Apple Mail quotes its attribution too.
  if (isAttribution(opening)) return [...lines.slice(0, last + 1), ...lines.slice(end)];

  const paragraph = lines.slice(0, last + 1).findLastIndex(isBlank) + 1;
  // Gmail may wrap one just before the > that closes an address, and its second half then looks quoted.
  const until = last + (/<[^<>\s]+$/.test(lines[last] ?? "") ? 2 : 1);
  // A long attribution is wrapped in two, and the date stays in its first half.
  const start = [last, paragraph].find((at) => last - at < 2 && isAttribution(lines.slice(at, until).join(" ")));
  return start === undefined ? lines : [...lines.slice(0, start), ...lines.slice(end)];
}

export function withoutHistory(text: string): string {
  if (FORWARD.test(text)) return text;
  const own = withoutLastQuotation(withoutOutlookHistory(text.split(/\r?\n/)));
  return own.join("\n").trim() || text;
}
