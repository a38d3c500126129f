import { Bot, Cog } from "lucide-react";
import type { Author } from "../../protocol/actors.ts";

/** Decoration: the name always stands beside it. */
export function Avatar({ kind, name }: Author) {
  const machine = kind === "agent" ? <Bot /> : <Cog />;
  return (
    <span className="avatar" data-machine={kind === "person" ? undefined : ""} aria-hidden="true">
      {kind === "person" ? [...name][0] : machine}
    </span>
  );
}
