import type { Policy } from "../../protocol/policy.ts";
import { change } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { Input, Select } from "../ui/Field.tsx";
import type { Fields } from "../ui/Form.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { AdminForm } from "./AdminForm.tsx";

type Limit = Exclude<keyof Policy, "billing" | "autoMerge" | "autoRevert">;

const limitFields: Record<Limit, { label: string; hint: string; liftable?: true }> = {
  runBudgetUsd: { label: "Budget per run ($)", hint: "A run can overshoot it by one response." },
  dailyBudgetUsd: { label: "Budget per day ($)", hint: "Per UTC day. Empty means no limit.", liftable: true },
  dailyRuns: { label: "Runs per day", hint: "Per UTC day. Empty means no limit.", liftable: true },
  maxConcurrentRuns: { label: "Runs at once", hint: "Across all of this board's runners." },
  maxAttempts: { label: "Attempts per job", hint: "After the last, the ticket is blocked." },
  backoffSeconds: { label: "First retry after (seconds)", hint: "Each later delay doubles." },
  leaseSeconds: { label: "Lease (seconds)", hint: "A runner silent this long loses its run." },
  stuckSeconds: { label: "Stuck after (seconds)", hint: "A job that waits this long is reported." },
};
const limitNames = Object.keys(limitFields) as Limit[];

export function PolicyForm() {
  const { slug, policy } = useBoard();
  const save = (fields: Fields) =>
    change("updatePolicy", {
      slug,
      billing: fields.choice<Policy["billing"]>("billing"),
      ...Object.fromEntries(limitNames.map((name) => [name, fields.numberOrNull(name)])),
    });
  return (
    <>
      <SectionHead title="Policy">The bounds on spend and retries. No agent can change them.</SectionHead>
      <div className="panel padded">
        <AdminForm onSubmit={save}>
          <div className="field-grid">
            {limitNames.map((name) => (
              <Input
                key={name}
                name={name}
                label={limitFields[name].label}
                hint={limitFields[name].hint}
                required={!limitFields[name].liftable}
                type="number"
                step="any"
                defaultValue={policy[name] ?? ""}
              />
            ))}
            <Select
              name="billing"
              label="Billing"
              hint="A subscription's costs read “API equivalent”."
              defaultValue={policy.billing}
              options={[
                ["api", "API key"],
                ["subscription", "Claude subscription"],
              ]}
            />
          </div>
        </AdminForm>
      </div>
    </>
  );
}
