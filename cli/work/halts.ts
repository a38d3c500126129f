import { apiAt, type Place } from "../credentials.ts";
import { commandLine } from "../installation.ts";
import { show, warnIncomplete } from "../output.ts";
import { findTarget } from "../target.ts";
import { describeHalt } from "../words.ts";

type Flags = Place & { workspace?: boolean };

const halted = (what: string, ...where: string[]) =>
  `Halted ${what}: live runs go on, and no new one starts until \`${commandLine("resume", ...where)}\`.`;

export async function halt(reason: string | undefined, flags: Flags): Promise<void> {
  if (flags.workspace) {
    return show(await apiAt(flags).haltWorkspace({ reason }), halted("every board", "--workspace"));
  }
  const { api, slug } = await findTarget(flags);
  show(await api.haltBoard({ slug, reason }), halted(`the board ${slug}`, "--board", slug));
}

export async function resume(flags: Flags): Promise<void> {
  if (flags.workspace) {
    const workspace = await apiAt(flags).resumeWorkspace({});
    return show(workspace, "Lifted the workspace's halt. A board with a halt of its own keeps that.");
  }
  const { api, slug } = await findTarget(flags);
  const { halts } = await api.resumeBoard({ slug });
  show({ halts }, halts.length === 0 ? `Resumed the board ${slug}.` : halts.map(describeHalt).join("\n"));
  if (halts.length > 0) warnIncomplete(`${slug} stays halted until \`${commandLine("resume", "--workspace")}\`.`);
}
