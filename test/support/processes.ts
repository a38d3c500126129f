/** This user's processes, as Linux shows them in /proc. */
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { hasCode } from "../../cli/failure.ts";

export type Process = ReturnType<typeof listProcesses>[number];

/** Empty for a process that has just ended, or is another user's. */
function read(pid: string, file: string, how: (path: string, as: "utf8") => string = readFileSync): string {
  try {
    return how(`/proc/${pid}/${file}`, "utf8");
  } catch (error) {
    if (["ENOENT", "ESRCH", "EACCES"].some((code) => hasCode(error, code))) return "";
    throw error;
  }
}

export function listProcesses() {
  const pids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  return pids.flatMap((pid) => {
    const status = read(pid, "status");
    const field = (name: string) => Number(new RegExp(`^${name}:\\s*(\\d+)`, "m").exec(status)?.[1]);
    // A zombie has no memory, and neither has a thread of the kernel.
    if (!field("VmRSS")) return [];
    return {
      pid: Number(pid),
      parent: field("PPid"),
      words: read(pid, "cmdline").split("\0"),
      folder: read(pid, "cwd", readlinkSync),
      bytes: field("VmRSS") * 1024,
      peakBytes: field("VmHWM") * 1024,
    };
  });
}

export const descendantsOf = (pid: number, all: Process[]): Process[] =>
  all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendantsOf(child.pid, all)]);

export function killIfThere(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch (error) {
    if (!hasCode(error, "ESRCH")) throw error;
  }
}
