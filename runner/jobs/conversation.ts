import { attachmentsLinked } from "../../protocol/attachment-links.ts";
import type { Comment } from "../../protocol/tickets.ts";
import type { Launch } from "../claude/process.ts";
import { type SessionEnd, startSession } from "../claude/session.ts";
import type { AgentRun } from "../lease/run.ts";
import { paragraphs } from "../prompt/markup.ts";
import { describeReceived } from "../prompt/papers.ts";
import { steeringPrompt, taskPrompt } from "../prompt/task.ts";
import type { Host } from "./host.ts";
import { receiveAttachments } from "./receive.ts";

/** With the comments that the model was given while it worked. */
type Talk = SessionEnd & { heardLive: number[] };

/** Each review starts afresh, nobody can comment on a job, and a timer would leave a conversation every time it came due. */
const isResumable = ({ lease: { brief } }: AgentRun) => brief.ticket !== null && brief.review === null;

/** Resumes the ticket's conversation if there is one and the CLI still has it, and otherwise starts a new one. */
export async function converse(run: AgentRun, launch: Launch, host: Host, workNotes: string): Promise<Talk> {
  const { conversation, attachmentIds } = run.lease.brief;
  const notes = paragraphs(workNotes, describeReceived(await receiveAttachments(run, host, attachmentIds)));
  if (!isResumable(run)) {
    const unsaved = { ...launch, args: [...launch.args, "--no-session-persistence"] };
    return talk(run, unsaved, host, taskPrompt(run.lease, notes));
  }
  if (conversation) {
    const prompt = taskPrompt(run.lease, notes, conversation.heardCommentId);
    const end = await talk(
      run,
      { ...launch, args: [...launch.args, "--resume", conversation.sessionId] },
      host,
      prompt,
    );
    const gone = end.result?.startup_failure_reason?.startsWith("resume");
    if (!gone && end.failure?.reason !== "prompt-too-long") return end;
    if (!gone && end.costUsd !== 0) return end;
    run.transcript.add({ kind: "notice", text: "The earlier conversation cannot be resumed. Starting a new one." });
  }
  return talk(run, launch, host, taskPrompt(run.lease, notes));
}

async function talk(run: AgentRun, launch: Launch, host: Host, prompt: string): Promise<Talk> {
  const { keeper, transcript, signal } = run;
  const { sandboxed } = host;
  const { profile, comments } = run.lease.brief;
  let givenId = comments.at(-1)?.id ?? 0;
  const passedOn: number[] = [];
  const markHeard = (commentId: number) => () => {
    keeper.progress.heardCommentId = commentId;
  };

  transcript.add({ kind: "prompt", text: prompt });
  const session = startSession({
    ...launch,
    prompt: { text: prompt, onHeard: markHeard(givenId) },
    sandboxed,
    timeLimitSeconds: profile.timeLimitSeconds,
    silenceLimitSeconds: profile.silenceLimitSeconds,
    signal,
    onLine: transcript.add,
    onStart(sessionId) {
      Object.assign(keeper.progress, { sessionId: isResumable(run) ? sessionId : undefined, sandboxed });
      // Also fetches the comments that came while the worktree was being made.
      keeper.renewSoon();
    },
  });

  async function passOn(messages: Comment[]) {
    for (const comment of messages) {
      if (comment.id <= givenId) continue;
      const files = await receiveAttachments(run, host, attachmentsLinked(host.slug, comment.body));
      const text = paragraphs(steeringPrompt(run.lease, comment), describeReceived(files));
      if (!session.steer({ text, onHeard: markHeard(comment.id) })) return;
      givenId = comment.id;
      passedOn.push(comment.id);
      transcript.add({ kind: "steering", text: `${comment.author.name}: ${comment.body}` });
    }
  }

  // One after another, so that a comment with images is not overtaken while they are fetched.
  let passing = Promise.resolve();
  keeper.onMessages((messages) => {
    passing = passing.then(() => passOn(messages));
  });
  const end = await session.ended.finally(() => passing);
  return { ...end, heardLive: passedOn.filter((id) => id <= (keeper.progress.heardCommentId ?? 0)) };
}
