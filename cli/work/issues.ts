import type { GitHubIssues, IssueSettings } from "../../protocol/issues.ts";
import type { Place } from "../credentials.ts";
import { show } from "../output.ts";
import { table } from "../table.ts";
import { findTarget, requireAdmin } from "../target.ts";
import { facts, happened, paragraphs } from "../words.ts";

type Flags = Place & Partial<Omit<IssueSettings, "allowed">> & { allowed?: string };

function describe(slug: string, { settings, traffic, failing }: GitHubIssues): string {
  const { enabled, label, assignee, status, allowed, approval } = settings;
  return paragraphs(
    `GitHub issues are ${enabled ? "on" : "off"} on the board ${slug}.`,
    facts({
      Label: label,
      Ticket: `in ${status}, for ${assignee ?? "nobody"}`,
      Allowed: allowed.join(", ") || "everyone with write access",
      "Agents' words wait": approval === "public" ? "if the repository is public" : approval,
      "Last delivery": happened(traffic.lastDelivery),
      "Last error": happened(traffic.lastError),
    }),
    failing.length > 0 && table(failing, { issue: ({ number }) => `#${number}`, error: ({ error }) => error ?? "" }),
  );
}

export async function view(flags: Place): Promise<void> {
  const { api, slug } = await findTarget(flags);
  const issues = await api.getGitHubIssues({ slug });
  show(issues, describe(slug, issues));
}

export async function turn(enabled: boolean, flags: Flags): Promise<void> {
  const target = await findTarget(flags);
  requireAdmin(target, "Only an admin may switch GitHub issues");
  const { api, slug } = target;
  const { label, assignee, status, approval } = flags;
  const allowed = flags.allowed?.split(/[\s,]+/).filter(Boolean);
  const issues = await api.updateGitHubIssues({ slug, enabled, label, assignee, status, approval, allowed });
  show(issues, describe(slug, issues));
}

export async function check(flags: Place): Promise<void> {
  const { api, slug } = await findTarget(flags);
  await api.checkGitHubIssues({ slug });
  show({ board: slug }, "Signalbox is looking. `signalbox issues show` says how it went.");
}
