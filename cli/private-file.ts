import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

export const writePrivately = (path: string, content: unknown) =>
  writePrivateText(path, JSON.stringify(content, null, 2));

/** For this user alone. A reader, also after a power cut, finds the old text or the new. */
export function writePrivateText(path: string, text: string): void {
  const draft = `${path}.${process.pid}.new`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(draft, `${text}\n`, { mode: 0o600, flush: true });
  renameSync(draft, path);
}
