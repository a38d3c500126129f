import { limits } from "../../protocol/limits.ts";
import { fileSize } from "../../protocol/words.ts";
import { explain } from "../api/errors.ts";

type Send = (file: { name: string; content: Uint8Array<ArrayBuffer> }) => Promise<unknown>;

/** Sends each file that can go, and then fails with the reason for each that could not. */
export async function uploadEach(files: File[], send: Send): Promise<void> {
  async function upload(file: File) {
    if (file.size > limits.attachmentBytes) throw new Error(`It is larger than ${fileSize(limits.attachmentBytes)}.`);
    await send({ name: file.name, content: new Uint8Array(await file.arrayBuffer()) });
  }

  const failures: string[] = [];
  for (const file of files) {
    await upload(file).catch((error: Error) => failures.push(`${file.name} was not attached. ${explain(error)}`));
  }
  if (failures.length > 0) throw new Error(failures.join("\n"));
}
