import type { Profile } from "../../protocol/members.ts";
import { Check } from "../ui/Check.tsx";
import { Input, Select, TextArea } from "../ui/Field.tsx";
import type { Fields } from "../ui/Form.tsx";

type Effort = NonNullable<Profile["effort"]>;

const efforts: Record<Effort, string> = { low: "Low", medium: "Medium", high: "High", xhigh: "Extra high", max: "Max" };
const accesses: Record<Profile["access"], string> = { write: "Write", scratch: "Scratch", "read-only": "Read-only" };
export const autonomies: Record<Profile["autonomy"], string> = {
  ask: "Ask first",
  report: "Run and report",
  quiet: "Run quietly",
};
const BETWEEN_NAMES = /[\s,]/;

export function readProfile(fields: Fields): Profile {
  return {
    model: fields.text("profile.model") || null,
    fallbackModel: fields.text("profile.fallbackModel") || null,
    effort: fields.choice<Effort | "">("profile.effort") || null,
    maxTurns: fields.number("profile.maxTurns"),
    timeLimitSeconds: fields.number("profile.timeLimitSeconds"),
    silenceLimitSeconds: fields.number("profile.silenceLimitSeconds"),
    access: fields.choice<Profile["access"]>("profile.access"),
    // A rule such as Bash(git log, git diff) may hold commas and spaces.
    allowedTools: fields.list("profile.allowedTools", /\n/),
    mcpServers: fields.list("profile.mcpServers", BETWEEN_NAMES),
    skills: fields.list("profile.skills", BETWEEN_NAMES),
    env: fields.list("profile.env", BETWEEN_NAMES),
    autonomy: fields.choice<Profile["autonomy"]>("profile.autonomy"),
    dailyBudgetUsd: fields.numberOrNull("profile.dailyBudgetUsd"),
    canClose: fields.text("profile.canClose") !== "",
    seesFailures: fields.text("profile.seesFailures") !== "",
    boards: fields.list("profile.boards", BETWEEN_NAMES),
  };
}

export function ProfileFields({ profile }: { profile: Profile }) {
  const field = (key: keyof Profile, separator = ", ") => ({
    name: `profile.${key}`,
    defaultValue: [profile[key]].flat().join(separator),
  });
  return (
    <>
      <div className="field-grid">
        <Select
          {...field("autonomy")}
          label="Autonomy"
          hint="Asking first makes each job wait for an approval."
          options={Object.entries(autonomies)}
        />
        <Input
          {...field("dailyBudgetUsd")}
          label="Budget per day ($)"
          hint="Its share of a UTC day."
          placeholder="Only the board's limit"
          type="number"
          step="any"
        />
      </div>
      <div className="field-grid">
        <Input {...field("model")} label="Model" placeholder="The CLI's default" />
        <Input {...field("fallbackModel")} label="Fallback model" placeholder="None" />
        <Select
          {...field("effort")}
          label="Effort"
          options={[["", "The model's default"], ...Object.entries(efforts)]}
        />
        <Input {...field("maxTurns")} label="Turn limit" type="number" required />
        <Input {...field("timeLimitSeconds")} label="Time limit (seconds)" type="number" required />
        <Input {...field("silenceLimitSeconds")} label="Silence limit (seconds)" type="number" required />
      </div>
      <div className="field-grid">
        <TextArea
          {...field("allowedTools", "\n")}
          label="Allowed tools"
          hint="One a line: a tool such as WebSearch, or a rule such as Bash(npm test)."
        />
        <Select
          {...field("access")}
          label="Access"
          hint="Scratch may run commands, and nothing that it writes is kept. Read-only leaves out Bash, Edit and Write, whatever the list says."
          options={Object.entries(accesses)}
        />
      </div>
      <div className="field-grid">
        <Input {...field("mcpServers")} label="MCP servers" placeholder="None" />
        <Input {...field("skills")} label="Skills" placeholder="None" />
        <Input {...field("env")} label="Environment variables" placeholder="None" />
      </div>
      <p className="soft small">Names only, with commas between. What they stand for stays on the runner's machine.</p>
      <div className="field-grid subgroup">
        <Input
          {...field("boards")}
          label="Other boards"
          hint="By slug. It may read them, and file tickets there."
          placeholder="None"
        />
        <div>
          <Check name="profile.canClose" label="May close its own ticket" defaultChecked={profile.canClose} />
          <Check
            name="profile.seesFailures"
            label="Sees the board's failed runs"
            defaultChecked={profile.seesFailures}
          />
        </div>
      </div>
    </>
  );
}
