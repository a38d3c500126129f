/** Slack's markup as Markdown. */

const entities: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };

/** A person is named without an @, which on a board would call on whichever member has that name. */
function referenceOf(target: string, label: string | undefined, isCode: boolean): string {
  if (target.startsWith("#")) return `#${label || target.slice(1)}`;
  if (/^[@!]/.test(target)) return (label || target.slice(1)).replace(/^@/, "");
  // Slack makes a link of whatever looks like a domain or an address, such as main.py.
  const wasTyped = label !== undefined && ["", "http://", "mailto:", "tel:"].some((each) => each + label === target);
  if (!label || wasTyped || isCode) return label || target;
  return `[${label.replace(/[[\]\\]/g, "\\$&")}](${target.replaceAll("(", "%28").replaceAll(")", "%29")})`;
}

const withReferences = (text: string, isCode: boolean) =>
  text.replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, (_, target: string, label?: string) =>
    referenceOf(target, label, isCode),
  );

function proseOf(text: string): string {
  const styled = text
    .replace(/(?<![^\s(])([*~])(?!\s)([^*~\n]+)(?<!\s)\1(?![^\s.,:;!?)])/g, "$1$1$2$1$1")
    .replace(/^( *)[•◦▪] /gm, "$1- ");
  return withReferences(styled, false);
}

/** Slack lets a block of code start and end in the middle of a line. */
function codeOf(text: string): string {
  const code = withReferences(text, true);
  return code.startsWith("```") ? `\n\`\`\`\n${code.slice(3, -3).replace(/^\n|\n$/g, "")}\n\`\`\`\n` : code;
}

export function toMarkdown(text: string): string {
  const pieces = text.split(/(```.+?```|`[^`\n]+`)/s).map((piece, index) => (index % 2 ? codeOf : proseOf)(piece));
  return pieces
    .join("")
    .replace(/&(amp|lt|gt);/g, (entity) => entities[entity] ?? entity)
    .trim();
}
