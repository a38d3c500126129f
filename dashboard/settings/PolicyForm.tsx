import type { Policy } from "../../protocol/policy.ts";
import { change } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { AdminForm } from "../ui/AdminForm.tsx";
import { Input, Select } from "../ui/Field.tsx";
import type { Fields } from "../ui/Form.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { MergingFields, readMerging, type Switch } from "./MergingFields.tsx";

type Limit = Exclude<keyof Policy, "billing" | "protectedPaths" | "preview" | Switch>;
type Group = "brakes" | "merging" | "retention";

const liftableBrake = { liftable: true, group: "brakes" } as const;

const limitFields: Record<Limit, { label: string; hint: string; liftable?: true; group?: Group }> = {
  runBudgetUsd: { label: "Budget per run ($)", hint: "A run can overshoot it by one response." },
  dailyBudgetUsd: { label: "Budget per day ($)", hint: "Per UTC day. Empty means no limit.", liftable: true },
  dailyRuns: { label: "Runs per day", hint: "Per UTC day. Empty means no limit.", liftable: true },
  maxConcurrentRuns: { label: "Runs at once", hint: "Across all of this board's runners." },
  maxAttempts: { label: "Attempts per job", hint: "After the last, the ticket is blocked." },
  backoffSeconds: { label: "First retry after (seconds)", hint: "Each later delay doubles." },
  leaseSeconds: { label: "Lease (seconds)", hint: "A runner silent this long loses its run." },
  stuckSeconds: { label: "Stuck after (seconds)", hint: "A job that waits this long is reported." },
  runsPerTicket: { label: "Runs per ticket", hint: "Since a person last touched it.", ...liftableBrake },
  ticketBudgetUsd: { label: "Budget per ticket ($)", hint: "For all of its runs.", ...liftableBrake },
  chainDepth: { label: "Chain depth", hint: "Automations that set each other off in a row.", group: "brakes" },
  blockedToSlow: {
    label: "Slow at Blocked tickets",
    hint: "From so many, agents' own work must unblock one.",
    ...liftableBrake,
  },
  blockedToStop: {
    label: "Stop at Blocked tickets",
    hint: "From so many, only people's requests start.",
    ...liftableBrake,
  },
  maxRepairs: { label: "Repairs per change", hint: "After the last, the ticket is blocked.", group: "merging" },
  watchSeconds: {
    label: "Watch after a merge (seconds)",
    hint: "How long the canaries watch closely, at most.",
    group: "merging",
  },
  dailyPushes: {
    label: "Pushes per day",
    hint: "Of tickets' branches. Empty means no limit.",
    liftable: true,
    group: "merging",
  },
  dailyMerges: {
    label: "Merges per day",
    hint: "Per UTC day. Empty means no limit.",
    liftable: true,
    group: "merging",
  },
  transcriptDays: {
    label: "Keep transcripts (days)",
    hint: "Longer while a ticket's work is open.",
    group: "retention",
  },
  transcriptMegabytes: { label: "All transcripts (MB)", hint: "Past this, the oldest go first.", group: "retention" },
  historyDays: { label: "Keep history (days)", hint: "Ended jobs, runs and diffs. At least 30.", group: "retention" },
  storageMegabytes: {
    label: "Storage limit (MB)",
    hint: "For the warning: 1000 on Cloudflare's free plan, 10000 on paid.",
    group: "retention",
  },
};
const limitNames = Object.keys(limitFields) as Limit[];
const limitsIn = (group?: Group) => limitNames.filter((name) => limitFields[name].group === group);

/** Each field is keyed by its stored value, so that it shows a change made elsewhere and a save does not undo it. */
export function PolicyForm() {
  const { slug, policy } = useBoard();
  const save = (fields: Fields) =>
    change("updatePolicy", {
      slug,
      billing: fields.choice<Policy["billing"]>("billing"),
      ...Object.fromEntries(limitNames.map((name) => [name, fields.numberOrNull(name)])),
      ...readMerging(fields),
    });
  const input = (name: Limit) => {
    const { label, hint, liftable } = limitFields[name];
    return (
      <Input
        key={`${name} ${policy[name]}`}
        {...{ name, label, hint }}
        required={!liftable}
        type="number"
        step="any"
        placeholder={liftable && "No limit"}
        defaultValue={policy[name] ?? ""}
      />
    );
  };
  return (
    <>
      <SectionHead title="Policy">The bounds on spend, retries and merges. No agent can change them.</SectionHead>
      <div className="panel padded">
        <AdminForm onSubmit={save}>
          <div className="field-grid">
            {limitsIn().map(input)}
            <Select
              key={policy.billing}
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
          <section className="stack subgroup" aria-label="Brakes">
            <div>
              <h3>Brakes</h3>
              <p className="soft small">
                Each holds work that may be running away, and raises one alert. Releasing it gives a fresh allowance.
              </p>
            </div>
            <div className="field-grid">{limitsIn("brakes").map(input)}</div>
          </section>
          <section className="stack subgroup" aria-label="Review and merging">
            <div>
              <h3>Review and merging</h3>
              <p className="soft small">
                What a change needs before it is merged, and what may happen without a person.
              </p>
            </div>
            <MergingFields policy={policy} />
            <div className="field-grid">{limitsIn("merging").map(input)}</div>
          </section>
          <section className="stack subgroup" aria-label="Retention">
            <div>
              <h3>Retention</h3>
              <p className="soft small">
                What is removed is gone for good. Tickets, comments, documents and lessons always stay.
              </p>
            </div>
            <div className="field-grid">{limitsIn("retention").map(input)}</div>
          </section>
        </AdminForm>
      </div>
    </>
  );
}
