import type { Place } from "../credentials.ts";
import { show } from "../output.ts";
import { table } from "../table.ts";
import { findTarget } from "../target.ts";
import { oneLine } from "../terminal.ts";
import { relative } from "../words.ts";

export async function list(agent: string | undefined, place: Place): Promise<void> {
  const { api, slug } = await findTarget(place);
  const { items } = await api.listSuggestions({ slug, agent });
  const words = table(items, {
    agent: ({ agent }) => agent,
    rule: ({ rule }) => rule,
    denied: ({ denials, runs }) => `${denials} times in ${runs} runs`,
    last: ({ lastDeniedAt }) => relative(lastDeniedAt),
    run: ({ runIds }) => runIds[0] ?? "-",
    example: ({ examples }) => examples[0] ?? "-",
  });
  show({ items }, items.length > 0 ? words : "No rule is suggested.");
}

export async function grant(name: string, rule: string, place: Place): Promise<void> {
  const { api, slug } = await findTarget(place);
  show(await api.grantSuggestion({ slug, name, rule }), oneLine(`${name} may use ${rule} from its next run.`));
}

export async function dismiss(name: string, rule: string, place: Place): Promise<void> {
  const { api, slug } = await findTarget(place);
  await api.dismissSuggestion({ slug, name, rule });
  show({ agent: name, rule }, oneLine(`${rule} will not be suggested for ${name} again.`));
}
