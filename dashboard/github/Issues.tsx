import "./github.css";
import { useMutation, useQuery } from "@tanstack/react-query";
import { STAGE_PREFIX } from "../../protocol/intake-words.ts";
import type { GitHubIssues, IssueSettings } from "../../protocol/issues.ts";
import { SECOND } from "../../protocol/time.ts";
import { change, read } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { AdminForm } from "../ui/AdminForm.tsx";
import { ActionButton } from "../ui/Button.tsx";
import { Input, type Options, Select } from "../ui/Field.tsx";
import type { Fields } from "../ui/Form.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Pending } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { Switch } from "../ui/Switch.tsx";
import { Time } from "../ui/Time.tsx";
import { TrafficFacts } from "../ui/TrafficFacts.tsx";
import { toastError } from "../ui/toast.ts";

/** No event announces a delivery or an error, and whoever has this open is likely to be trying it out. */
const POLL_MS = 10 * SECOND;

const approvals: Options = [
  ["public", "If the repository is public"],
  ["always", "Always"],
  ["never", "Never, even in public"],
];

export function Issues() {
  const { slug } = useBoard();
  const { isAdmin } = useMe();
  const query = useQuery({ ...read("getGitHubIssues", { slug }), refetchInterval: POLL_MS });
  const turning = useMutation({
    mutationFn: (enabled: boolean) => change("updateGitHubIssues", { slug, enabled }),
    onError: toastError,
  });
  if (!query.data) return <Pending query={query} />;

  const { settings } = query.data;
  const on = turning.isPending ? turning.variables : settings.enabled;
  const control = <Switch label="Take work from issues" on={on} disabled={!isAdmin} turn={turning.mutate} />;
  return (
    <section className="panel padded stack" aria-label="Issues">
      <SectionHead title="Issues" action={control}>
        When somebody with write access labels an issue <code>{settings.label}</code>, it becomes a ticket. Comments
        flow both ways, and a label such as <code>{STAGE_PREFIX}Review</code> shows the stage.
      </SectionHead>
      {settings.enabled && <Health issues={query.data} />}
      <Choices settings={settings} />
    </section>
  );
}

function Health({ issues: { traffic, checkedAt, failing } }: { issues: GitHubIssues }) {
  const { slug } = useBoard();
  const { canEdit } = useMe();
  return (
    <>
      {failing.map(({ number, error }) => (
        <Notice key={number} aspect="stop" title={`Issue #${number} is out of step.`}>
          {error}
        </Notice>
      ))}
      <TrafficFacts traffic={traffic} />
      <div className="row">
        <p className="soft small grow">
          Checked on each webhook, and every 15 minutes.{" "}
          {checkedAt && (
            <>
              The last list was read <Time at={checkedAt} />.
            </>
          )}
        </p>
        {canEdit && <ActionButton action={() => change("checkGitHubIssues", { slug })}>Check now</ActionButton>}
      </div>
    </>
  );
}

function Choices({ settings }: { settings: IssueSettings }) {
  const { slug, members, columns } = useBoard();
  const save = (fields: Fields) =>
    change("updateGitHubIssues", {
      slug,
      label: fields.text("label"),
      assignee: fields.text("assignee") || null,
      status: fields.text("status"),
      allowed: fields.list("allowed", /[\s,]+/),
      approval: fields.choice<IssueSettings["approval"]>("approval"),
    });
  return (
    <AdminForm onSubmit={save}>
      <Input name="label" label="Label that starts work" defaultValue={settings.label} required />
      <Select
        name="assignee"
        label="Assign its ticket to"
        defaultValue={settings.assignee ?? ""}
        options={[["", "Nobody"], ...members.map(({ name }) => [name, name] as const)]}
      />
      <Select
        name="status"
        label="Put its ticket in"
        defaultValue={settings.status}
        options={columns.filter(({ role }) => role !== "done").map(({ name }) => [name, name])}
      />
      <Input
        name="allowed"
        label="Only these people"
        hint="GitHub user names. Leave it empty for everyone with write access. Other people's comments are held on the ticket."
        defaultValue={settings.allowed.join(", ")}
      />
      <Select
        name="approval"
        label="An agent's words wait for approval"
        hint="Covers its comments, specs, plans and lessons. People's comments are posted at once, and notes never."
        defaultValue={settings.approval}
        options={approvals}
      />
    </AdminForm>
  );
}
