import type { ControlPlane } from "./control-plane.ts";

/** Two runs of the programmer's that are denied the same two rules. The second fails. */
export async function denyTwice({ api }: ControlPlane, slug: string): Promise<void> {
  await api.updateMember({ slug, name: "programmer", profile: { allowedTools: ["Read", "Bash(git status)"] } });
  for (const [topic, outcome] of [
    ["cart", "succeeded"],
    ["checkout", "permanent"],
  ] as const) {
    await api.createTicket({ slug, title: `Round the ${topic}'s total`, status: "Todo", assignee: "programmer" });
    const { id, fence } = await api.claim({ slug, runner: "laptop" });
    const denials = [
      { tool: "Bash", input: JSON.stringify({ command: `npm test -- ${topic}` }), rule: "Bash(npm test *)" },
      {
        tool: "WebFetch",
        input: JSON.stringify({ url: "https://docs.example.com/rounding" }),
        rule: "WebFetch(domain:docs.example.com)",
      },
    ];
    await api.completeRun({ slug, id, fence, outcome, denials, summary: "The tests could not be run." });
  }
}
