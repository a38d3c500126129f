import { Search } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useLocation } from "wouter";
import { CRASH_ADVICE, CrashGuard } from "../shell/CrashGuard.tsx";
import { Button } from "../ui/Button.tsx";
import { toastError } from "../ui/toast.ts";
import { Keys } from "./Keys.tsx";
import { useCommands } from "./registry.ts";

const Palette = lazy(() => import("./Palette.tsx"));
const KeySheet = lazy(() => import("./KeySheet.tsx"));

const PALETTE_KEY = "$mod+k";

/** The way into the palette, and the commands that every screen has. */
export function Launcher() {
  const [, navigate] = useLocation();
  const [shown, setShown] = useState<"palette" | "keys" | null>(null);
  const close = () => setShown(null);
  const togglePalette = () => setShown(shown === "palette" ? null : "palette");

  function giveUp() {
    close();
    toastError(new Error(`That could not be opened. ${CRASH_ADVICE}`));
  }

  useCommands("Go to", [
    { title: "Home and the inbox", key: "g h", action: () => navigate("/") },
    { title: "A board", key: "g b", keyOnly: true, action: () => setShown("palette") },
    { title: "Search", key: "g s", action: () => navigate("/search") },
    { title: "Insight", key: "g i", action: () => navigate("/insight") },
    { title: "Alerts", key: "g a", action: () => navigate("/alerts") },
    { title: "Workspace", key: "g w", action: () => navigate("/workspace") },
  ]);
  useCommands(
    "Anywhere",
    [
      { title: "Search or run a command", key: PALETTE_KEY, keyOnly: true, action: togglePalette },
      { title: "Keyboard shortcuts", key: "?", action: () => setShown("keys") },
    ],
    "anywhere",
  );

  return (
    <>
      <Button className="button launcher" look="quiet" icon={Search} aria-haspopup="dialog" onClick={togglePalette}>
        <span className="launcher-label">Search or jump to</span>
        <span className="wide-only" aria-hidden="true">
          <Keys of={PALETTE_KEY} />
        </span>
      </Button>
      <CrashGuard showing={shown} onCrash={giveUp}>
        <Suspense>
          {shown === "palette" && <Palette close={close} />}
          {shown === "keys" && <KeySheet close={close} />}
        </Suspense>
      </CrashGuard>
    </>
  );
}
