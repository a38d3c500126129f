import { sendLessons } from "../../protocol/memory/import.ts";
import type { ControlPlane } from "../support/control-plane.ts";
import { type Figure, percentile, rounded, timed } from "./figure.ts";
import { createProse } from "./prose.ts";

const LESSONS = 10_000;
const WARM_UP = 20;
const ROUNDS = 100;
const ticketWords = { "60 words": 60, "600 words": 600, "6,000 words": 6000 };

async function openBoard({ api }: ControlPlane, slug: string) {
  await api.createBoard({ name: slug, slug });
  await api.updatePolicy({ slug, dailyRuns: null, dailyBudgetUsd: null, dailyPushes: null });

  /** Times only the claim. The read before it lets the board finish with the new ticket. */
  return async function claim(ticket: { title: string; description: string }) {
    await api.createTicket({ slug, ...ticket, status: "Todo", assignee: "programmer" });
    await api.getPolicy({ slug });
    const { value: lease, ms } = await timed(() => api.claim({ slug, runner: "bench" }));
    await api.completeRun({ slug, id: lease.id, fence: lease.fence, outcome: "succeeded" });
    return { ms, rules: lease.brief.lessons.map(({ rule }) => rule) };
  };
}

export const recall: Figure = {
  target: "recall among 10,000 lessons adds no more than the cost of one ordinary claim",

  async measure(plane) {
    const prose = createProse(1);
    const lessons = Array.from({ length: LESSONS }, (_, index) => ({
      ...{ rule: prose.sentence(16), why: prose.sentence(22), appliesWhen: prose.sentence(8) },
      agent: index % 2 === 0 ? "programmer" : undefined,
    }));
    const boards = { without: await openBoard(plane, "without"), among: await openBoard(plane, "among") };
    const { added } = await sendLessons(plane.api, "among", lessons);
    if (added !== LESSONS) throw new Error(`Only ${added} lessons were imported`);

    const rows = {};
    let holds = true;
    for (const [size, words] of Object.entries(ticketWords)) {
      const times = { without: [], among: [] };
      let found = 0;
      for (let round = -WARM_UP; round < ROUNDS; round++) {
        // Each ticket is about one lesson: its title is when that applies, and its text starts with a part of the rule.
        const { rule, appliesWhen } = lessons[((round + WARM_UP) * 83 + words) % LESSONS];
        const ticket = { title: appliesWhen, description: `${rule.split(" ", 6).join(" ")} ${prose.text(words)}` };
        for (const name of round % 2 === 0 ? ["without", "among"] : ["among", "without"]) {
          const { ms, rules } = await boards[name](ticket);
          if (round < 0) continue;
          times[name].push(ms);
          if (rules.includes(rule)) found++;
        }
      }
      const [without, among] = [percentile(times.without, 0.5), percentile(times.among, 0.5)];
      holds &&= among - without <= without;
      rows[`ticket of ${size}`] = {
        "no lessons, ms": rounded(without),
        "10,000 lessons, ms": rounded(among),
        "added, in claims": rounded((among - without) / without),
        "its lesson given": `${found} of ${ROUNDS}`,
      };
    }
    return { rows, holds };
  },
};
