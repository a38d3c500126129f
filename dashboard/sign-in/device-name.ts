import Bowser from "bowser";

/** Such as "Safari on iPhone" or "Firefox on Linux". */
export function deviceName(): string {
  const { browser, os, platform } = Bowser.parse(navigator.userAgent);
  const machine = platform.model?.startsWith("iP") ? platform.model : os.name;
  return [browser.name || "A browser", machine].filter(Boolean).join(" on ");
}
