import { extname, join } from "node:path";
import { HOOK_LIMIT_SECONDS, quoted } from "../guard/settings.ts";

/** It lies beside this module both in the source and in the bundle. */
const hookPath = join(import.meta.dirname, `curl-hook${extname(import.meta.filename)}`);

/** A PreToolUse entry that lets a plain curl to the relay through. The guard's refusal still outranks it. */
export const curlPermission = {
  matcher: "Bash",
  hooks: [
    {
      type: "command",
      command: `${quoted(process.execPath)} ${quoted(hookPath)}`,
      timeout: HOOK_LIMIT_SECONDS,
      onFailure: "block",
    },
  ],
};
