/** Reads an `Authentication-Results` header (RFC 8601), in which a receiving server says what it checked. */

interface Result {
  method: string;
  verdict: string;
  properties: Map<string, string>;
}

/** Comments and quoted strings repeat what the sender chose, so nothing in them may pass for a result. */
function withoutAsides(header: string): string {
  let kept = "";
  let depth = 0;
  let isQuoted = false;
  for (const [piece] of header.matchAll(/\\?./gs)) {
    if (piece === '"' && depth === 0) isQuoted = !isQuoted;
    else if (isQuoted) kept += /^[\w.@-]$/.test(piece) ? piece : "?";
    else if (piece === "(") depth++;
    else if (piece === ")") depth--;
    else if (depth === 0) kept += piece;
    if (depth < 0) return "";
  }
  return depth === 0 && !isQuoted ? kept : "";
}

function readResult(clause: string): Result {
  const pairs = clause.split(/\s+/).flatMap((word) => {
    const at = word.indexOf("=");
    return at > 0 ? [[word.slice(0, at), word.slice(at + 1)] as const] : [];
  });
  const [method = "", verdict = ""] = pairs[0] ?? [];
  return { method, verdict, properties: new Map(pairs.slice(1)) };
}

export const domainOf = (address: string) => address.slice(address.lastIndexOf("@") + 1);

function vouchesFor(domain: string, { method, verdict, properties }: Result): boolean {
  if (verdict !== "pass") return false;
  if (method === "dmarc") return properties.get("header.from") === domain;
  const signer = properties.get("header.d") ?? domainOf(properties.get("header.i") ?? "");
  return method === "dkim" && signer.includes(".") && `.${domain}`.endsWith(`.${signer}`);
}

/** Why the header does not show that this server saw the domain send the message, or null when it does. */
export function whyNotVouched(header: string | undefined, server: string, domain: string): string | null {
  if (header === undefined) return "It has no Authentication-Results header.";
  const [first = "", ...clauses] = withoutAsides(header.toLowerCase()).split(";");
  if (first.trim().split(/\s/)[0] !== server) return `Its topmost Authentication-Results header is not from ${server}.`;

  const results = clauses.map(readResult);
  if (results.some(({ method, verdict }) => method === "dmarc" && verdict === "fail")) return "It failed DMARC.";
  if (results.some((result) => vouchesFor(domain, result))) return null;
  return `${server} reports neither a DMARC pass nor a DKIM signature for ${domain}.`;
}
