/** A site shows its revision by having the commit's first seven characters anywhere in its headers or its body. */
export function showsCommit({ headers, text }: { headers: Headers; text: string }, commit: string): boolean {
  return [text, ...headers.values()].some((each) => each.includes(commit.slice(0, 7)));
}
