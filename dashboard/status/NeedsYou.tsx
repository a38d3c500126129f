import type { BoardStatus, Finding, Status } from "../../protocol/status.ts";
import { plural } from "../../protocol/words.ts";
import { ticketPath } from "../board/context.ts";
import { Entry, Group } from "../ui/Group.tsx";
import { AlertEntry } from "./AlertEntry.tsx";
import { healthSignals } from "./health.ts";

export function NeedsYou({ status }: { status: Status }) {
  const { findings, alerting, boards } = status;
  const unlisted = alerting ? alerting.openAlerts - alerting.alerts.length : 0;
  return (
    <>
      <Group title="Needs a look">
        {findings.map((finding) => (
          <FindingEntry key={`${finding.path} ${finding.message}`} finding={finding} status={status} />
        ))}
        {unlisted > 0 && <Entry aspect="dark" title={plural(unlisted, "more open alert")} href="/alerts" />}
      </Group>
      <Group title="Approvals">{boards.map(approvalsOf)}</Group>
      <Group title="Tickets for you">{boards.flatMap((board) => [...ticketsOf(board)])}</Group>
    </>
  );
}

function FindingEntry({ finding: { health, message, path, alertId }, status }: { finding: Finding; status: Status }) {
  const alert = status.alerting?.alerts.find(({ id }) => id === alertId);
  if (alert) return <AlertEntry alert={alert} board={status.boards.find(({ slug }) => slug === alert.board)?.name} />;
  return <Entry aspect={healthSignals[health].aspect} title={message} href={path === "/" ? undefined : path} />;
}

function approvalsOf({ slug, name, work }: BoardStatus) {
  if (!work?.approvals) return null;
  const title = `${plural(work.approvals, "approval")} for you`;
  return <Entry key={slug} aspect="caution" title={title} href="/approvals" detail={name} />;
}

function* ticketsOf({ slug, name, work }: BoardStatus) {
  if (!work) return;
  for (const { id, title, why } of work.needsYou) {
    const [aspect, word] = why === "blocked" ? (["caution", "Blocked"] as const) : (["clear", "To review"] as const);
    const href = ticketPath(slug, id);
    yield <Entry key={href} {...{ aspect, title, href }} detail={`${word} · ${name} #${id}`} />;
  }
  const more = work.blocked + work.inReview - work.needsYou.length;
  if (more > 0) yield <Entry key={slug} aspect="dark" title={`${more} more on ${name}`} href={`/boards/${slug}`} />;
}
