import type { Health } from "../../protocol/status.ts";
import type { Signal } from "../ui/Lamp.tsx";

export const healthSignals: Record<Health, Signal> = {
  ok: { aspect: "clear", word: "Clear" },
  attention: { aspect: "caution", word: "Attention" },
  unknown: { aspect: "dark", word: "Unknown" },
  down: { aspect: "stop", word: "Down" },
};
