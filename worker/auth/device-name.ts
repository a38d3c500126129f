import Bowser from "bowser";
import { limits } from "../../protocol/limits.ts";
import { shorten } from "../../protocol/words.ts";

const USER_AGENT_CHARS = 500;

/** Such as "Safari on iPhone" or "Firefox on Linux". */
export function deviceName(userAgent: string | undefined): string | undefined {
  if (!userAgent) return undefined;
  const { browser, os, platform } = Bowser.parse(userAgent.slice(0, USER_AGENT_CHARS));
  const machine = platform.model?.startsWith("iP") ? platform.model : os.name;
  return shorten([browser.name || "A browser", machine].filter(Boolean).join(" on "), limits.nameChars);
}
