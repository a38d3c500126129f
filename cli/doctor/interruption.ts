import { untilAskedToStop } from "../terminal.ts";

export type Interruption = ReturnType<typeof watchForInterruption>;

/** Ctrl-C ends the command by an exit, which unlike death by the signal removes the scratch clone. */
export function watchForInterruption() {
  const stopping = new AbortController();
  const { signal } = stopping;
  let isHeld = false;
  void untilAskedToStop().then(() => (isHeld ? stopping.abort() : process.exit(130)));

  return {
    signal,
    /** Holds the exit back until `work`, which must obey `signal`, has ended its processes and removed its folders. */
    async waitFor<Value>(work: Promise<Value>): Promise<Value> {
      isHeld = true;
      try {
        return await work;
      } finally {
        isHeld = false;
        if (signal.aborted) process.exit(130);
      }
    },
  };
}
