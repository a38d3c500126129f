/** Cloudflare limits a row to 2 MB, so a file is kept in several. */
const CHUNK_BYTES = 1_000_000;

export function* inChunks(bytes: Uint8Array) {
  for (let offsetBytes = 0; offsetBytes < bytes.length; offsetBytes += CHUNK_BYTES) {
    yield { offsetBytes, content: Buffer.from(bytes.subarray(offsetBytes, offsetBytes + CHUNK_BYTES)) };
  }
}

export function joinChunks(chunks: { offsetBytes: number; content: Uint8Array }[], sizeBytes: number) {
  const bytes = new Uint8Array(sizeBytes);
  for (const { content, offsetBytes } of chunks) bytes.set(content, offsetBytes);
  return bytes;
}
