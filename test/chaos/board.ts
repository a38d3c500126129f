/** The board as a person uses it during the faults, and as it is read afterwards. */
import { randomUUID } from "node:crypto";
import { type CallOptions, createClient } from "../../protocol/client.ts";
import { routes } from "../../protocol/operations.ts";
import { readEveryPage } from "../../protocol/paging.ts";
import { isFinal, REQUEST_LIMIT_MS } from "../../runner/lease/connection.ts";
import { until } from "../support/until.ts";

const slug = "chaos";

/** Short leases, and no limit that would stop the work. */
const policy = {
  ...{ leaseSeconds: 15, backoffSeconds: 0, maxAttempts: 20, maxConcurrentRuns: 1000, requireReview: false },
  ...{ dailyBudgetUsd: null, dailyRuns: null, dailyPushes: null, runsPerTicket: null, ticketBudgetUsd: null },
};

/** Sends one request, under one key, until it is answered. */
function insist<Reply>(send: (options: CallOptions) => Promise<Reply>) {
  const idempotencyKey = randomUUID();
  return until("the control plane answers", () =>
    send({ idempotencyKey, signal: AbortSignal.timeout(REQUEST_LIMIT_MS) }).catch((error) => {
      if (isFinal(error)) throw error;
    }),
  );
}

/** Writes go through the proxy, and so into the journal. Reads go straight to the control plane. */
export async function createBoard({ url, token }: { url: string; token: string }, proxyUrl: string) {
  const [direct, api] = [url, proxyUrl].map((url) => createClient(routes, { url, token }));
  await direct.createBoard({ name: slug });
  await direct.updatePolicy({ slug, ...policy });
  const readAll = <Item>(
    list: (input: never, options: CallOptions) => Promise<{ items: Item[]; nextCursor: string | null }>,
    fields = {},
  ) => readEveryPage((paging) => insist((options) => list({ slug, ...fields, ...paging } as never, options)));

  return {
    runnerToken: (await direct.createToken({ name: "runners", role: "runner", board: slug })).token,

    async file(number: number) {
      const ticket = { title: `Task ${number}`, assignee: "programmer" };
      const { id } = await insist((options) => api.createTicket({ slug, ...ticket }, options));
      await insist((options) => api.updateTicket({ slug, id, description: `Do task ${number}.` }, options));
      await insist((options) => api.createComment({ slug, id, body: `Note ${number}`, note: true }, options));
      // Last, since an edit during a run rightly makes a second job.
      await insist((options) => api.moveTicket({ slug, id, status: "Todo" }, options));
    },

    openJobs: async () => (await readAll(direct.listJobs, { open: true })).length,

    async read() {
      const [tickets, comments] = [[], []];
      for (const { id } of await readAll(direct.listTickets)) {
        tickets.push(await insist((options) => direct.getTicket({ slug, id }, options)));
        comments.push(...(await readAll(direct.listComments, { id })).filter(({ author }) => author.kind === "person"));
      }
      return { tickets, comments, jobs: await readAll(direct.listJobs), runs: await readAll(direct.listRuns) };
    },
  };
}
