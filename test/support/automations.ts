import { evictDurableObject } from "cloudflare:test";
import { newBoard } from "./workerd.ts";

export const run = (agent, fields = {}) => ({ type: "runAgent", agent, ...fields });
export const move = (to, fields = {}) => ({ type: "moveTicketStatus", to, ...fields });
export const say = (content, fields = {}) => ({ type: "addComment", content, ...fields });
export const file = (title, fields = {}) => ({ type: "createTicket", title, status: "Backlog", ...fields });
export const inColumn = (...columns) => ({ type: "ticketInColumn", columns });
export const rule = (id, trigger, ...actions) => ({ id, trigger, actions });

export const change = (commit = "a".repeat(40)) => ({
  ...{ branch: "signalbox/1", commit },
  ...{ commits: 1, files: 1, additions: 1, deletions: 0 },
});

/** A board with these automations after the default ones. */
export async function boardWith(automations = [], policy = {}) {
  const board = await newBoard({ dailyRuns: null, ...policy });
  const defaults = (await board.getAutomations()).automations;
  await board.putAutomations({ automations: [...defaults, ...automations] });

  return {
    ...board,
    restart: () => evictDurableObject(board.object()),
    takeCommand: () => board.claim({ runner: "laptop", kinds: ["command"] }),
    said: async (ticket) => (await board.commentsOn(ticket)).map(({ body }) => body),
    titles: async () => (await board.listTickets({ limit: 200 })).items.map(({ title }) => title),
    firingsOf: async (automationId) => (await board.listFirings({ automationId, limit: 200 })).items.reverse(),

    /** Plays a runner until no job may start, and returns the agents that ran. */
    async work(act = async () => ({})) {
      const agents = [];
      for (let lease = await board.take(); lease; lease = await board.take()) {
        if (agents.push(lease.job.agent) > 100) throw new Error("The board runs away");
        await board.finish(lease, "succeeded", (await act(lease, board.as(lease.token))) ?? {});
      }
      return agents;
    },
  };
}
