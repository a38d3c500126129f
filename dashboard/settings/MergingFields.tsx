import type { Policy } from "../../protocol/policy.ts";
import { Check } from "../ui/Check.tsx";
import { TextArea } from "../ui/Field.tsx";
import type { Fields } from "../ui/Form.tsx";

export type Switch = { [Name in keyof Policy]: Policy[Name] extends boolean ? Name : never }[keyof Policy];

const switches: Record<Switch, { label: string; hint: string }> = {
  requireReview: { label: "Require a review", hint: "The reviewer judges each change, and must approve it." },
  requireCi: { label: "Require CI", hint: "A commit that CI has not reported on is not green." },
  autoMerge: { label: "Merge automatically", hint: "A change that meets every condition merges without a person." },
  autoMergeUnsandboxed: {
    label: "Also without a sandbox",
    hint: "Merge automatically even if the checks ran on a runner that has no sandbox.",
  },
  autoRevert: { label: "Revert automatically", hint: "A merge that breaks a canary is reverted without a person." },
};
const switchNames = Object.keys(switches) as Switch[];

export const readMerging = (fields: Fields) => ({
  ...Object.fromEntries(switchNames.map((name) => [name, fields.text(name) !== ""])),
  protectedPaths: fields.list("protectedPaths", /\n/),
});

export function MergingFields({ policy }: { policy: Policy }) {
  return (
    <>
      <div>
        {switchNames.map((name) => (
          <Check key={`${name} ${policy[name]}`} name={name} {...switches[name]} defaultChecked={policy[name]} />
        ))}
      </div>
      <TextArea
        key={policy.protectedPaths.join()}
        name="protectedPaths"
        label="Protected paths"
        hint="Files, folders or globs, one to a line. Only a person merges a change to them."
        autoCapitalize="off"
        spellCheck={false}
        defaultValue={policy.protectedPaths.join("\n")}
      />
    </>
  );
}
