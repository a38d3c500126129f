import { existsSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Member, Profile } from "../../protocol/members.ts";
import { AUTOMATIONS_PATH } from "../automations/file.ts";
import type { Place } from "../credentials.ts";
import { CommandFailure } from "../failure.ts";
import { commandLine } from "../installation.ts";
import { say, show } from "../output.ts";
import { findTarget, requireAdmin, type Target, thisRepository } from "../target.ts";
import { dispatches } from "./dispatch.ts";
import { writeInstructions } from "./instructions.ts";
import { crewMember, describeProfile, type ProfileFlags, startingProfile, withFlags } from "./profile.ts";
import { type Ownership, planSchedule } from "./schedule.ts";

type Flags = Place & ProfileFlags & Partial<Ownership>;

/** Whatever can be refused is asked before anything is made, and each step leaves alone what is already there. */
export async function addAgent(name: string, flags: Flags): Promise<void> {
  const ownership = ownershipIn(flags);
  const { root } = await thisRepository();
  const target = await findTarget(flags);
  requireAdmin(target, "Only an admin may add an agent");
  const existing = (await target.api.listMembers({ slug: target.slug })).items.find((member) => member.name === name);
  if (existing?.kind === "person") throw new CommandFailure(`${name} is a person on this board. Choose another name.`);
  for (const slug of flags.otherBoard ?? []) await target.api.getBoard({ slug });
  const schedule = ownership && (await planSchedule(target, name, ownership));

  const profile = withFlags(existing?.profile ?? startingProfile(name), flags);
  const did = await saveMember(target, name, profile, existing);
  say(`${did} the agent ${name} on the board ${target.slug}: ${describeProfile(profile)}.`);

  const { path, isNew } = writeInstructions(root, name, profile, ownership?.owns);
  say(`${isNew ? "Wrote" : "Kept"} ${path}. Runners read it from the default branch, so commit it and push it there.`);

  const { automations } = await target.api.getAutomations({ slug: target.slug });
  if (!automations.some((automation) => dispatches(automation, name))) {
    const page = `${target.connection.url}/boards/${target.slug}/automations`;
    say(`No automation that is on would start ${name} on its tickets. Name it in one, or turn one on, at ${page}.`);
  } else if (!schedule) say(`To start ${name}, assign it a ticket and move that to Todo.`);

  if (schedule) say(await schedule.save());
  if (schedule?.isChanged && existsSync(join(root, AUTOMATIONS_PATH))) {
    say(`${AUTOMATIONS_PATH} is now behind the board. Run \`${commandLine("automations", "pull")}\`.`);
  }
  show({ name, board: target.slug, profile, instructions: path });
}

function ownershipIn({ owns, every, timeZone, enable }: Flags): Ownership | undefined {
  if (owns !== undefined && every !== undefined) return { owns, every, timeZone, enable };
  if ((owns ?? every ?? timeZone ?? enable) === undefined) return undefined;
  throw new CommandFailure('A recurring owner needs both --owns "PROBLEM" and --every CRON.');
}

async function saveMember({ api, slug }: Target, name: string, profile: Profile, existing: Member | undefined) {
  if (!existing) {
    await api.createMember({ slug, name, displayName: crewMember(name)?.displayName, kind: "agent", profile });
    return "Added";
  }
  if (isDeepStrictEqual(profile, existing.profile)) return "Kept";
  await api.updateMember({ slug, name, profile });
  return "Changed";
}
