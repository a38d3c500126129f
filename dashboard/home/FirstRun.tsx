import { lazy, Suspense, useEffect, useState } from "react";
import type { Status } from "../../protocol/status.ts";
import { useCommands } from "../commands/registry.ts";
import { useMe } from "../shell/me.ts";
import { progressOf } from "./progress.ts";

const Checklist = lazy(() => import("./Checklist.tsx"));

const DISMISSED = "first-run-dismissed";

/** For admins, since the steps take one. */
export function FirstRun({ status }: { status: Status }) {
  const { isAdmin } = useMe();
  const [isDismissed, setDismissed] = useState(localStorage.getItem(DISMISSED) === "true");
  const progress = isAdmin ? progressOf(status) : null;
  const isComplete = progress !== null && Object.values(progress.taken).every(Boolean);
  const isDue = progress !== null && !isComplete;

  // Once complete it stays away, even if the only channel or finished ticket is deleted later.
  if (isComplete && !isDismissed) setDismissed(true);
  useEffect(() => localStorage.setItem(DISMISSED, String(isDismissed)), [isDismissed]);
  useCommands("Home", [isDue && isDismissed && { title: "Show the first steps", action: () => setDismissed(false) }]);

  if (!isDue || isDismissed) return null;
  return (
    <Suspense>
      <Checklist {...progress} dismiss={() => setDismissed(true)} />
    </Suspense>
  );
}
