/** Each automation is judged by itself, so that a broken one costs no other. */
import { parse } from "jsonc-parser";
import { readAutomationFile } from "../../protocol/automation-file.ts";
import { Automation, automationOperations } from "../../protocol/automations.ts";
import type { Client } from "../../protocol/client.ts";
import { importKey } from "../../protocol/imports.ts";
import { limits } from "../../protocol/limits.ts";
import type { Input } from "../../protocol/operations.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { validate } from "../../protocol/validate.ts";
import { sameName } from "../../protocol/words.ts";
import { whyNeedsOneCheckout } from "./checkout-rules.ts";
import type { Destination } from "./destination.ts";
import type { Notes } from "./notes.ts";

type Fields = Record<string, unknown>;
type Surroundings = Omit<Input<"checkImportedAutomations">, "automations">;

const File = automationOperations.putAutomations.input.pick({ minDescriptionLength: true, dailyBudgetUsd: true });
const nothing = { automations: [], found: 0, settings: {} };

/** Fields whose loss changes nothing, or that the reader has turned into others. */
const spent = /^(uiTypeKey|pollSeconds|seconds|debounceSeconds|restoreStatusOnFail|createdBy|agentName|skillFile)$/i;

export async function planAutomations(
  api: Client,
  bytes: Uint8Array | undefined,
  board: Surroundings,
  { state }: Destination,
  notes: Notes,
) {
  const plan = bytes
    ? await judgeFile(api, new TextDecoder().decode(bytes), board, state.names, notes).catch(leaveOut(notes))
    : nothing;
  const isNew = ({ id }: Fields) => !(importKey("automation", String(id).trim()) in state.names);
  const automations = plan.automations.filter(isNew);

  if (plan.automations.length === 0 && state.hasDefaultAutomations)
    notes.changed("With no automations to bring, the board has Signalbox's own");
  const isLate = (state.hasRun || !state.hasDefaultAutomations) && automations.length === plan.automations.length;
  for (const [field, value] of isLate ? Object.entries(plan.settings) : []) {
    notes.leftOut("Settings in automations.json, since the board has its own by now", `${field}: ${value}`);
  }
  for (const { id } of state.hasRun ? automations : []) {
    notes.toDo(
      "Turn these automations on if you want them. They are off, since the board has been running",
      String(id),
    );
  }
  return { ...plan, automations };
}

/** For `.catch`: a file that is refused whole must not keep the tickets out. */
export const leaveOut = (notes: Notes) => (error: unknown) => {
  const isAboutFile =
    error instanceof Refusal &&
    (["malformed-request", "invalid-input", "too-large"] as const).some((name) => error.is(name));
  if (!isAboutFile) throw error;
  notes.leftOut("All of .agents/automations.json. Mend it, and import again", error.message);
  return nothing;
};

async function judgeFile(
  api: Client,
  text: string,
  board: Surroundings,
  brought: Record<string, string>,
  notes: Notes,
) {
  const file = readAutomationFile(text);
  const settings = validate(File, file);
  const all = [file.automations ?? []].flat().map((each): Fields => ({ ...Object(each) }));
  const drafts = withDistinctIds(all.slice(0, limits.automationsPerBoard), notes);
  for (const { id } of all.slice(drafts.length))
    notes.leftOut(`Automations past the limit of ${limits.automationsPerBoard}`, String(id));

  const { verdicts } = await api.checkImportedAutomations({ automations: drafts, ...board });
  const written = [fieldOf(parse(text), "automations") ?? []].flat();
  const automations = drafts.flatMap((draft, index) => {
    const { mistakes = [], notices = [], createdMembers = [] } = verdicts[index] ?? {};
    const name = String(draft.id ?? `number ${index + 1}`);
    if (mistakes.length > 0) {
      const why = mistakes.map((mistake) => nameUnknownType(mistake, draft)).join("; ");
      // One that came earlier may name a column that has been renamed since.
      if (!(importKey("automation", name) in brought))
        notes.leftOut("Automations that cannot work here", `${name}: ${why}`);
      return [];
    }

    const automation = Automation.parse(draft);
    for (const field of lostFields(written[index], automation))
      notes.leftOut("Fields of automations that have no meaning here", `${name}: ${field}`);
    if (automation.actions.some(({ type }) => type.endsWith("AgentMemory")))
      notes.changed("The memory actions start no run and commit nothing: here a run proposes its own lesson");
    for (const member of importKey("automation", name) in brought ? [] : createdMembers)
      notes.changed("Automations name members that KittyClaw does not have, which become agents", `${name}: ${member}`);
    const why = automation.enabled && whyNeedsOneCheckout(automation);
    if (why) notes.changed("Automations that assume one shared checkout were turned off", `${name}: ${why}`);
    else for (const { message } of notices) notes.toDo("Look at these automations", `${name}: ${message}`);
    return [why ? { ...draft, enabled: false } : draft];
  });
  return { automations, found: all.length, settings };
}

function withDistinctIds(drafts: Fields[], notes: Notes): Fields[] {
  const taken = new Set<string>();
  return drafts.map((draft) => {
    if (typeof draft.id !== "string") return draft;
    let id = draft.id.trim();
    for (let copy = 2; taken.has(id.toLowerCase()); copy++) id = `${draft.id.trim()}-${copy}`;
    taken.add(id.toLowerCase());
    if (id !== draft.id.trim()) notes.changed("Automations that shared an id were given their own", id);
    return { ...draft, id };
  });
}

const fieldOf = (value: unknown, key: string): unknown =>
  Object.entries(Object(value)).find(([each]) => sameName(each, key))?.[1];

/** In place of the list of all known types. */
function nameUnknownType(mistake: string, draft: Fields): string {
  const [, field] = /^(\S+): Invalid discriminator value/.exec(mistake) ?? [];
  return field ? `${field}: "${field.match(/\w+/g)?.reduce(fieldOf, draft) ?? ""}" is unknown` : mistake;
}

/** Those that the file sets, and the automation lacks. */
function lostFields(written: unknown, kept: unknown): string[] {
  if (Array.isArray(written)) return written.flatMap((item, index) => lostFields(item, Object(kept)[index]));
  if (typeof written !== "object" || written === null) return [];
  // One note covers these, which follow every run in KittyClaw's own files.
  if (fieldOf(kept, "type") === "consolidateAgentMemory") return [];
  return Object.entries(written).flatMap(([key, value]) => {
    if (value === null || value === "" || spent.test(key)) return [];
    return fieldOf(kept, key) === undefined ? [key] : lostFields(value, fieldOf(kept, key));
  });
}
