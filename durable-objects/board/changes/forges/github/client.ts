/** One visit's way to GitHub. It never retries or sleeps: it notes how long to stay away, and the errand comes back. */
import { App, Octokit, RequestError } from "octokit";
import { limits } from "../../../../../protocol/limits.ts";
import { HOUR, iso, MINUTE, SECOND } from "../../../../../protocol/time.ts";
import { shorten } from "../../../../../protocol/words.ts";
import type { Connection, Installation, Memory } from "./schema.ts";

/** The next version drops `merge_commit_sha`, which tells where a merge ended up when its answer was lost. */
const API_VERSION = "2022-11-28";
const PAGE_ITEMS = 100;
const MAX_PAGES = 10;
const TOKEN_MARGIN_MS = 5 * MINUTE;

type Ask<Data, More = object> = (
  params: { owner: string; repo: string; headers: Record<string, string> } & More,
) => Promise<{ data: Data; headers: { etag?: string } }>;

export class GitHub {
  readonly repo: { owner: string; repo: string };
  readonly signal: AbortSignal;
  /** What this visit read, for the next. */
  readonly memory: Memory = {};
  installation: Installation | null;
  limitedUntil = 0;
  readonly #connection: Connection;
  readonly #remembered: Memory;
  #octokit: Octokit | undefined;

  constructor(connection: Connection, remembered: Memory, signal: AbortSignal) {
    const [owner = "", repo = ""] = connection.repository.split("/");
    this.repo = { owner, repo };
    this.signal = signal;
    this.installation = connection.installation;
    this.#connection = connection;
    this.#remembered = remembered;
  }

  get octokit(): Octokit {
    if (!this.#octokit) throw new Error("Sign in first");
    return this.#octokit;
  }

  get rest(): Octokit["rest"] {
    return this.octokit.rest;
  }

  async signIn(): Promise<void> {
    const { apiUrl, credential } = this.#connection;
    const Configured = Octokit.defaults({
      baseUrl: apiUrl,
      userAgent: "Signalbox",
      request: { fetch: (url: string, init: RequestInit) => this.#send(url, init) },
      // Both wait on timers that are shared between requests, which a Worker does not allow.
      throttle: { enabled: false },
      retry: { enabled: false },
    });
    if (credential.type === "app" && (this.installation?.expiresAt ?? 0) < Date.now() + TOKEN_MARGIN_MS) {
      const { octokit } = new App({ appId: credential.appId, privateKey: credential.privateKey, Octokit: Configured });
      const { data: installed } = await octokit.rest.apps.getRepoInstallation(this.repo);
      const { data } = await octokit.rest.apps.createInstallationAccessToken({
        installation_id: installed.id,
        repositories: [this.repo.repo],
      });
      this.installation = {
        token: data.token,
        expiresAt: Date.parse(data.expires_at),
        permissions: { ...data.permissions },
      };
    }
    this.#octokit = new Configured({ auth: this.#token });
  }

  get #token(): string | undefined {
    const { credential } = this.#connection;
    return credential.type === "token" ? credential.token : this.installation?.token;
  }

  async #send(url: string, init: RequestInit): Promise<Response> {
    if (this.limitedUntil > Date.now()) throw new Error("The rate limit is used up");
    const headers = new Headers(init.headers);
    headers.set("X-GitHub-Api-Version", API_VERSION);
    const response = await fetch(url, { ...init, headers, signal: this.signal });
    const waitMs = await waitAskedFor(response);
    if (waitMs > 0) this.limitedUntil = Date.now() + Math.min(waitMs, HOUR);
    if (response.status === 401) this.installation = null;
    return response;
  }

  /** Asks on condition that the answer has changed, which costs none of the rate limit if it has not. */
  async read<Data, Value>(key: string, ask: Ask<Data>, digest: (data: Data) => Value): Promise<Value> {
    const known = this.#remembered[key];
    try {
      const { data, headers } = await ask({
        ...this.repo,
        headers: known?.etag ? { "if-none-match": known.etag } : {},
      });
      return this.#keep(key, { etag: headers.etag, value: digest(data) });
    } catch (error) {
      if (known && statusOf(error) === 304) return this.#keep(key, known);
      throw error;
    }
  }

  /** Goes on after every full page, since one that has not changed may have been given a successor. */
  async readAll<Data, Item>(
    key: string,
    ask: Ask<Data, { page: number; per_page: number }>,
    digest: (data: Data) => Item[],
  ): Promise<Item[]> {
    const all: Item[] = [];
    for (let page = 1; page <= MAX_PAGES; page++) {
      const items = await this.read(
        `${key} ${page}`,
        (params) => ask({ ...params, page, per_page: PAGE_ITEMS }),
        digest,
      );
      all.push(...items);
      if (items.length < PAGE_ITEMS) return all;
    }
    throw new Error(`There are ${all.length} or more ${key}, too many to read`);
  }

  /** For what never changes. */
  async readOnce<Value>(key: string, read: () => Promise<Value>): Promise<Value> {
    return this.#keep(key, this.#remembered[key] ?? { value: await read() });
  }

  #keep<Value>(key: string, entry: Memory[string]): Value {
    this.memory[key] = entry;
    return entry.value as Value;
  }

  /** GitHub has understood and said no, so asking again would not help. */
  isRefusal(error: unknown): boolean {
    const isNo =
      [403, 404, 405, 410, 422].includes(statusOf(error) ?? 0) || (error as Error).name === "GraphqlResponseError";
    return isNo && this.limitedUntil === 0;
  }

  /** In words that anyone on the board may read. */
  explain(error: unknown): string {
    if (this.limitedUntil > 0) return `GitHub's rate limit holds Signalbox back until ${iso(this.limitedUntil)}`;
    if (this.signal.aborted) return "GitHub did not answer in time";
    const status = statusOf(error);
    if (error instanceof RequestError && !status)
      return `${new URL(this.#connection.apiUrl).host} could not be reached`;

    const [message = ""] = (error as Error).message.split(" - https://");
    const said = this.#token ? message.replaceAll(this.#token, "(secret)") : message;
    if (status === 401) return "GitHub does not accept the credential. Replace it in the board's GitHub settings";
    return shorten(status ? `GitHub answered ${status}: ${said}` : said, limits.reasonChars / 2);
  }
}

export const statusOf = (error: unknown) => (error instanceof RequestError ? error.response?.status : undefined);

/** In the order that GitHub prescribes, for the primary limit and the secondary ones. */
async function waitAskedFor(response: Response): Promise<number> {
  const { status, headers } = response;
  const afterSeconds = Number(headers.get("retry-after"));
  if (afterSeconds > 0) return afterSeconds * SECOND;
  if (headers.get("x-ratelimit-remaining") === "0") {
    return Math.max(Number(headers.get("x-ratelimit-reset")) * SECOND - Date.now(), SECOND);
  }
  return status === 429 || (status === 403 && /rate limit/i.test(await response.clone().text())) ? MINUTE : 0;
}
