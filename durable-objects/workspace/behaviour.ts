import { eq } from "drizzle-orm";
import { authorOf } from "../../protocol/calls.ts";
import type { Halt } from "../../protocol/policy.ts";
import { iso } from "../../protocol/time.ts";
import type { Behaviour, Context } from "../runtime/context.ts";
import { post, readBacklog, unpost } from "../runtime/outbox.ts";
import { allBoards } from "./boards.ts";
import { emailHandlers } from "./email/handlers.ts";
import { readInbox } from "./inbox.ts";
import { copyAllLessons, countSharedLesson, shareLessons, unshareLesson } from "./lessons.ts";
import { forgetMessagesOf } from "./messages/decide.ts";
import { messageHandlers } from "./messages/handlers.ts";
import { leaveQueues } from "./publishing/boards.ts";
import { publishingHandlers } from "./publishing/handlers.ts";
import { reportSilences } from "./publishing/quiet.ts";
import { giveUpOnAnswers } from "./publishing/release.ts";
import { doubtApprovals } from "./publishing/restored.ts";
import { boards, halt } from "./schema.ts";
import { slackHandlers } from "./slack/handlers.ts";

const HALTED = "workspace-halted";

export const readHalt = ({ db }: Context) => db.select().from(halt).get()?.halt ?? null;

function setHalt(ctx: Context, next: Halt | null) {
  ctx.db.delete(halt).run();
  if (next) ctx.db.insert(halt).values({ halt: next }).run();
  for (const { slug } of allBoards(ctx)) post(ctx, "copyWorkspaceHalt", { slug, halt: next });
  if (next) {
    const title = `${next.by.name} halted the workspace`;
    post(ctx, "reportAlerts", {
      reports: [{ source: "signalbox", key: HALTED, severity: "info", title, body: next.reason, url: "/" }],
    });
  } else post(ctx, "clearAlert", { board: null, key: HALTED });
  return { halt: next };
}

export const workspaceBehaviour: Behaviour<"workspace", Context> = {
  extend: (ctx) => ctx,
  chores: [giveUpOnAnswers, reportSilences],
  restored(ctx, halt) {
    // A resumption that was on its way in the backup would lift this halt on a board.
    unpost(ctx, "copyWorkspaceHalt");
    setHalt(ctx, halt);
    doubtApprovals(ctx);
  },
  handlers: {
    getWorkspace: (ctx) => ({ halt: readHalt(ctx) }),

    inspectWorkspace: (ctx) => ({ status: { halt: readHalt(ctx), inbox: readInbox(ctx) }, backlog: readBacklog(ctx) }),

    haltWorkspace: (ctx, { reason }) =>
      setHalt(ctx, {
        ...readHalt(ctx),
        source: "workspace",
        reason,
        by: authorOf(ctx.actor),
        since: iso(ctx.now),
        until: null,
      }),

    resumeWorkspace: (ctx) => setHalt(ctx, null),

    listJoinedBoards: (ctx) => allBoards(ctx).map(({ slug }) => slug),

    joinWorkspace(ctx, { slug }) {
      ctx.db.insert(boards).values({ slug }).onConflictDoNothing().run();
      post(ctx, "copyWorkspaceHalt", { slug, halt: readHalt(ctx) });
      copyAllLessons(ctx, slug);
      return null;
    },

    leaveWorkspace(ctx, { slug }) {
      forgetMessagesOf(ctx, slug);
      ctx.db.delete(boards).where(eq(boards.slug, slug)).run();
      leaveQueues(ctx, slug);
      for (const board of allBoards(ctx)) post(ctx, "forgetOtherBoard", { slug: board.slug, other: slug });
      return null;
    },

    ...messageHandlers,
    ...emailHandlers,
    ...slackHandlers,

    shareLessons,
    unshareLesson,
    countSharedLesson,

    ...publishingHandlers,

    spreadRevocation(ctx, { credentialIds }) {
      for (const { slug } of allBoards(ctx)) post(ctx, "closeSockets", { slug, credentialIds });
      return null;
    },
  },
};
