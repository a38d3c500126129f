import type { ImproverBrief } from "../../protocol/improver.ts";
import { excerpt, plural } from "../../protocol/words.ts";
import type { Place } from "../credentials.ts";
import { CommandFailure } from "../failure.ts";
import { show } from "../output.ts";
import { table } from "../table.ts";
import { findTarget } from "../target.ts";
import { oneLine } from "../terminal.ts";
import { paragraphs, relative } from "../words.ts";

type Flags = Place & { brief: ImproverBrief };

export async function view({ brief, ...place }: Flags): Promise<void> {
  const { api, slug } = await findTarget(place);
  const turn = await api.getImproverTurn({ slug, brief });
  const { since, whyNot, findings, omitted } = turn;
  const last = since ? `Its last turn was ${relative(since)}.` : "It has had no turn.";
  const listed = table(findings, {
    kind: ({ kind }) => kind,
    agent: ({ agent }) => agent ?? "-",
    ticket: ({ ticketId }) => (ticketId === null ? "-" : `#${ticketId}`),
    finding: ({ text }) => excerpt(text),
  });
  show(
    turn,
    paragraphs(
      oneLine(`${last} ${whyNot ? `It would not run now. ${whyNot}.` : "It would run now."}`),
      findings.length > 0 && listed,
      omitted > 0 && `There is no room for ${plural(omitted, "older finding")}.`,
    ),
  );
}

export async function run({ brief, ...place }: Flags): Promise<void> {
  const { api, slug } = await findTarget(place);
  const { automations } = await api.getAutomations({ slug });
  const automation = automations.find(({ actions }) =>
    actions.some((action) => action.type === "runImprover" && action.brief === brief),
  );
  if (!automation) {
    const action = JSON.stringify({ type: "runImprover", brief });
    throw new CommandFailure(`No automation of ${slug} runs the improver so. Add one with the action ${action}.`);
  }
  const firing = await api.fireAutomation({ slug, id: automation.id });
  const lines = firing.steps.map(({ state, detail }) => `${state === "skipped" ? "Not run. " : ""}${oneLine(detail)}.`);
  show(firing, lines.join("\n"));
}
