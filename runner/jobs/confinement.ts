import type { Config } from "../agents/config.ts";
import { pathsToHide } from "../claude/sandbox.ts";
import { cacheVariables } from "../host/cache.ts";
import type { CommandOptions } from "../host/command.ts";
import type { Host } from "./host.ts";

export type Machine = Pick<Host, "clone" | "env" | "sandboxed" | "hiddenPaths">;

/** The options of `runCommand` for code that an agent wrote: the sandbox, where there is one, and the run's own caches. */
export function confinement(
  { clone, env, sandboxed, hiddenPaths }: Machine,
  { allowedDomains }: Config,
  cacheDir: string,
): Pick<CommandOptions, "env" | "granted" | "sandbox"> {
  const sandbox = {
    writablePaths: [cacheDir],
    hiddenPaths: pathsToHide(env, clone.stateDir, clone.repository.root, hiddenPaths),
    allowedDomains,
  };
  return { env, granted: cacheVariables(cacheDir), sandbox: sandboxed ? sandbox : undefined };
}
