import type { Launch } from "../claude/process.ts";
import { type SessionEnd, startSession } from "../claude/session.ts";
import type { AgentRun } from "../lease/run.ts";
import { steeringPrompt, taskPrompt } from "../prompt/task.ts";

/** Each review starts afresh, nobody can comment on a job, and a timer would leave a conversation every time it came due. */
const isResumable = ({ lease: { brief } }: AgentRun) => brief.ticket !== null && brief.review === null;

/** Resumes the ticket's conversation if there is one and the CLI still has it, and otherwise starts a new one. */
export async function converse(run: AgentRun, launch: Launch, sandboxed: boolean, notes: string): Promise<SessionEnd> {
  const { conversation } = run.lease.brief;
  if (!isResumable(run)) {
    const unsaved = { ...launch, args: [...launch.args, "--no-session-persistence"] };
    return talk(run, unsaved, sandboxed, taskPrompt(run.lease, notes));
  }
  if (conversation) {
    const prompt = taskPrompt(run.lease, notes, conversation.heardCommentId);
    const end = await talk(
      run,
      { ...launch, args: [...launch.args, "--resume", conversation.sessionId] },
      sandboxed,
      prompt,
    );
    const gone = end.result?.startup_failure_reason?.startsWith("resume");
    if (!gone && end.failure?.reason !== "prompt-too-long") return end;
    if (!gone && end.costUsd !== 0) return end;
    run.transcript.add({ kind: "notice", text: "The earlier conversation cannot be resumed. Starting a new one." });
  }
  return talk(run, launch, sandboxed, taskPrompt(run.lease, notes));
}

function talk(run: AgentRun, launch: Launch, sandboxed: boolean, prompt: string): Promise<SessionEnd> {
  const { keeper, transcript, signal } = run;
  const { profile, comments } = run.lease.brief;
  let givenId = comments.at(-1)?.id ?? 0;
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

  keeper.onMessages((messages) => {
    for (const comment of messages) {
      if (comment.id <= givenId) continue;
      if (!session.steer({ text: steeringPrompt(comment), onHeard: markHeard(comment.id) })) return;
      givenId = comment.id;
      transcript.add({ kind: "steering", text: `${comment.author.name}: ${comment.body}` });
    }
  });
  return session.ended;
}
