/** The start of a body, as text. What lies past the limit is never read. */
export async function readUpTo(body: ReadableStream<Uint8Array> | null, maxBytes: number) {
  if (!body) return { text: "", isCut: false };
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > maxBytes) break;
  }
  const isCut = bytes > maxBytes;
  return { text: new TextDecoder().decode(Buffer.concat(chunks).subarray(0, maxBytes), { stream: isCut }), isCut };
}
