/** The policy's word on where a change's preview is. */
import { line, slugify, webUrl } from "./fields.ts";
import { limits } from "./limits.ts";

interface Previewed {
  branch: string;
  commit: string;
  ticketId: number;
}

/** The branch is spelled as hosts put it in a domain name: `signalbox/12` is `signalbox-12`. */
export function fillPreviewUrl(template: string, { branch, commit, ticketId }: Previewed): string {
  return template
    .replaceAll("{branch}", slugify(branch))
    .replaceAll("{commit}", commit)
    .replaceAll("{ticketId}", String(ticketId));
}

function isTemplate(template: string): boolean {
  const url = fillPreviewUrl(template, { branch: "branch", commit: "commit", ticketId: 1 });
  return !/[{}]/.test(url) && webUrl.safeParse(url).success;
}

export const PreviewSource = line(limits.urlChars).refine(
  (source) => source === "deployments" || isTemplate(source),
  "Use a whole address, in which only {branch}, {commit} and {ticketId} are filled in",
);
