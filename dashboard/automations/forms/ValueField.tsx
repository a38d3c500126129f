import { Check } from "../../ui/Check.tsx";
import { Input, type Options, Select, TextArea } from "../../ui/Field.tsx";
import { ListField, MapField } from "./Collections.tsx";
import type { FieldForm } from "./derive.ts";
import type { Part } from "./parts.ts";
import { useOffer } from "./sources.ts";
import { plainly, wordingOf } from "./wording.ts";

interface ValueFieldProps {
  field: FieldForm;
  part: Part;
  /** Where the part is in the file, such as `automations[2].actions[0]`. */
  place: string;
  onChange: (part: Part) => void;
}

export function ValueField({ field, part, place, onChange }: ValueFieldProps) {
  const { key, kind, required, initial } = field;
  const { label, from, empty } = wordingOf(part.type, key);
  const offer = useOffer(field, from);
  const value = part[key];
  const set = (next: unknown) => onChange({ ...part, [key]: next });
  // A choice of members and placeholders explains itself.
  const labelled = { name: `${place}.${key}`, label, hint: from === "target" ? undefined : plainly(field.hint) };

  if (kind === "flag") {
    return <Check {...labelled} checked={value === true} onChange={({ target }) => set(target.checked)} />;
  }
  if (kind === "list") return <ListField {...labelled} offer={offer} value={value as string[]} onChange={set} />;
  if (kind === "map") return <MapField {...labelled} value={value as Record<string, string>} onChange={set} />;

  const text = String(value ?? "");
  const control = {
    ...labelled,
    value: text,
    onChange: ({ target }: { target: { value: string } }) =>
      set(target.value === "" ? undefined : kind === "number" ? Number(target.value) : target.value),
  };
  const placeholder = empty ?? String(initial ?? "");
  if (kind === "text") return <TextArea {...control} rows={2} />;
  if (kind === "number") return <Input {...control} type="number" step="any" placeholder={placeholder} />;
  if (offer.isOpen) return <Input {...control} spellCheck={false} placeholder={placeholder} />;

  const none: Options = initial === undefined ? [["", required ? "Choose…" : placeholder]] : [];
  const unlisted: Options = text && !offer.options.some(([option]) => option === text) ? [[text, text]] : [];
  return <Select {...control} options={[...none, ...offer.options, ...unlisted]} />;
}
