/** The stand-in's issues: what people do to them, and the operations on them. */
import { type Answer, type Fields, no, ok, pageOf } from "./answers.ts";

/** Whose token the board has. It is a person's, so only a marker tells Signalbox's comments from theirs. */
export const TOKEN_OWNER = "maintainer";

const userOf = (login: string) => ({ login, type: login.endsWith("[bot]") ? "Bot" : "User" });

interface Writing {
  by: string;
  body: string;
  edit?: { by: string; at: string };
}
export interface HostedComment extends Writing {
  id: number;
  at: string;
  reactions: { id: number; by: string; content: string; at: string }[];
}
export interface HostedIssue extends Writing {
  number: number;
  title: string;
  state: string;
  labels: string[];
  updatedAt: string;
  isPull?: boolean;
  isLocked?: boolean;
  isDeleted?: boolean;
  events: { id: number; event: string; by: string; at: string; label?: string }[];
  comments: HostedComment[];
}

export function hostIssues() {
  const all: HostedIssue[] = [];
  let lastId = 5_000_000_000;
  let aheadSeconds = 0;
  /** In whole seconds, as on GitHub, and always a later one than before. */
  const tick = () => new Date((Math.floor(Date.now() / 1000) + ++aheadSeconds) * 1000).toISOString();
  const touch = (issue: HostedIssue) => (issue.updatedAt = tick());
  const log = (issue: HostedIssue, event: string, by: string, label?: string) =>
    issue.events.push({ id: ++lastId, event, by, label, at: touch(issue) });

  return {
    all,
    passSeconds: (seconds: number) => (aheadSeconds += seconds),
    open(by: string, fields: Partial<HostedIssue> = {}): HostedIssue {
      const text = { title: "The basket forgets its items", body: "Add two items, then reload." };
      const blank = { state: "open", labels: [], events: [], comments: [], updatedAt: tick() };
      const issue = { number: all.length + 101, by, ...text, ...blank, ...fields };
      all.push(issue);
      return issue;
    },
    label(issue: HostedIssue, by: string, name = "claude:work") {
      issue.labels.push(name);
      log(issue, "labeled", by, name);
    },
    unlabel(issue: HostedIssue, by: string, name = "claude:work") {
      issue.labels = issue.labels.filter((label) => label !== name);
      log(issue, "unlabeled", by, name);
    },
    setState(issue: HostedIssue, by: string, state: string) {
      issue.state = state;
      log(issue, state === "open" ? "reopened" : "closed", by);
    },
    rename(issue: HostedIssue, by: string, title: string) {
      issue.title = title;
      log(issue, "renamed", by);
    },
    comment(issue: HostedIssue, by: string, body: string): HostedComment {
      const comment = { id: ++lastId, by, body, at: touch(issue), reactions: [] };
      issue.comments.push(comment);
      return comment;
    },
    edit: (writing: Writing, by: string, body: string) => Object.assign(writing, { body, edit: { by, at: tick() } }),
    react: (comment: HostedComment, by: string, content: string) =>
      comment.reactions.push({ id: ++lastId, by, content, at: tick() }),
  };
}
type Issues = ReturnType<typeof hostIssues>;

const findComment = ({ all }: Issues, id: string) =>
  all.flatMap(({ comments }) => comments).find((comment) => comment.id === Number(id));

export function issueOperationsOn(issues: Issues, address: string): Record<string, (asked: Fields) => Answer> {
  const showLabels = ({ labels }: HostedIssue) => labels.map((name) => ({ name }));
  const showIssue = (issue: HostedIssue) => ({
    ...{ number: issue.number, node_id: `I_${issue.number}`, html_url: `${address}/issues/${issue.number}` },
    ...{ title: issue.title, body: issue.body, state: issue.state, user: userOf(issue.by), labels: showLabels(issue) },
    ...{ comments: issue.comments.length, updated_at: issue.updatedAt, ...(issue.isPull && { pull_request: {} }) },
  });
  const showComment = ({ id, by, body, at }: HostedComment) => ({
    ...{ id, body, node_id: `IC_${id}`, user: userOf(by), created_at: at },
    html_url: `${address}/issues#issuecomment-${id}`,
  });
  const onIssue = (answer: (issue: HostedIssue, asked: Fields) => Answer) => (asked: Fields) => {
    const issue = issues.all.find(({ number }) => number === Number(asked.issue_number));
    if (issue?.isDeleted) return no(410, "This issue was deleted");
    return issue ? answer(issue, asked) : no(404, "Not Found");
  };
  const onComment = (answer: (comment: HostedComment, asked: Fields) => Answer) => (asked: Fields) => {
    const comment = findComment(issues, asked.comment_id);
    return comment ? answer(comment, asked) : no(404, "Not Found");
  };

  return {
    "issues/list-for-repo"({ since = "", ...asked }) {
      const updated = issues.all.filter(({ updatedAt, isDeleted }) => updatedAt >= since && !isDeleted);
      updated.sort((one, other) => one.updatedAt.localeCompare(other.updatedAt));
      return ok(pageOf(updated.map(showIssue), asked));
    },
    "issues/get-comment": onComment((comment) => ok(showComment(comment))),
    "issues/update-comment": onComment((comment, { body }) => {
      issues.edit(comment, TOKEN_OWNER, body);
      return ok(showComment(comment));
    }),
    "reactions/list-for-issue-comment": onComment(({ reactions }, asked) => {
      const shown = reactions.map(({ id, by, content, at }) => ({ id, content, user: userOf(by), created_at: at }));
      return ok(pageOf(shown, asked));
    }),
    "issues/get": onIssue((issue) => ok(showIssue(issue))),
    "issues/update": onIssue((issue, { state }) => {
      issues.setState(issue, TOKEN_OWNER, state);
      return ok(showIssue(issue));
    }),
    "issues/list-events": onIssue(({ events }, asked) => {
      const shown = events.map(({ id, event, by, at, label }) => ({
        ...{ id, event, actor: userOf(by), created_at: at },
        ...(label && { label: { name: label } }),
        ...(event === "renamed" && { rename: {} }),
      }));
      return ok(pageOf(shown, asked));
    }),
    "issues/list-comments": onIssue(({ comments }, { since = "", ...asked }) =>
      ok(pageOf(comments.filter(({ at, edit }) => (edit?.at ?? at) >= since).map(showComment), asked)),
    ),
    "issues/create-comment": onIssue((issue, { body }) => {
      if (issue.isLocked) return no(403, "Unable to create comment because issue is locked.");
      if (body.length > 65_536) return no(422, "Body is too long (maximum is 65536 characters)");
      return ok(showComment(issues.comment(issue, TOKEN_OWNER, body)), 201);
    }),
    "issues/add-labels": onIssue((issue, { labels }) => {
      for (const name of labels) issues.label(issue, TOKEN_OWNER, name);
      return ok(showLabels(issue));
    }),
    "issues/remove-label": onIssue((issue, { name }) => {
      issues.unlabel(issue, TOKEN_OWNER, name);
      return ok(showLabels(issue));
    }),
  };
}

/** The GraphQL query for a text and its last edit, which the OpenAPI description does not cover. */
export function readNode(issues: Issues, id: string): Answer {
  const writing = issues.all.find(({ number }) => id === `I_${number}`) ?? findComment(issues, id.slice("IC_".length));
  if (!writing) return ok({ data: { node: null }, errors: [{ message: "Could not resolve to a node" }] });
  const { body, edit } = writing;
  return ok({ data: { node: { body, lastEditedAt: edit?.at ?? null, editor: edit ? userOf(edit.by) : null } } });
}
