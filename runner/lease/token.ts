import type { Logger } from "../logger.ts";

/**
 * A token that can be replaced under a live run. Whoever replaces it saves the new one before revoking the old, so a
 * request that is refused on its way is good when it is sent again.
 */
export function followToken(first: string, readLatest: () => string | undefined, log: Logger) {
  let token = first;

  function current(): string {
    const latest = readLatest() ?? token;
    if (latest !== token) log.info("Switched to the runner's new token.");
    token = latest;
    return token;
  }

  async function send(address: string, init: RequestInit): Promise<Response> {
    const sent = current();
    const headers = new Headers(init.headers);
    headers.set("Authorization", `Bearer ${sent}`);
    const response = await fetch(address, { ...init, headers });
    if (response.status !== 401 || current() === sent) return response;
    await response.body?.cancel();
    return send(address, init);
  }

  return { current, fetch: send };
}
