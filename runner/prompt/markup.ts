/** A piece of a prompt, or nothing. */
export type Part = string | false | null | undefined;

export const paragraphs = (...parts: Part[]) => parts.filter(Boolean).join("\n\n");

export const bullets = (...parts: Part[]) =>
  parts
    .filter(Boolean)
    .map((part) => `- ${part}`)
    .join("\n");

export const code = (items: string[]) => items.map((item) => `\`${item}\``).join(", ");

/** Someone else's text, which cannot close its own tag and go on as ours. */
export function quote(tag: string, text: string, attributes: Record<string, string | number | null> = {}): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== null);
  const opening = [tag, ...given.map(([name, value]) => `${name}=${JSON.stringify(String(value))}`)].join(" ");
  return `<${opening}>\n${text.replace(new RegExp(`<(?=/?${tag}\\b)`, "gi"), "&lt;")}\n</${tag}>`;
}
