import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Profile } from "../../protocol/members.ts";
import { sameName } from "../../protocol/words.ts";
import { skillPath } from "../../runner/agents/built-in.ts";
import { crewSkills } from "../../runner/agents/crew.ts";

function template(name: string, { access, canClose }: Profile, problem: string | undefined): string {
  const purpose = problem
    ? `You own one problem, and get a ticket for it on a schedule: ${problem}`
    : "You do what your ticket asks.\n\n<!-- Say here what this agent is for, and what a good result looks like. -->";
  const steps = [
    problem
      ? "Read your notebook, then find out how the problem stands today. Trust what you see over what you noted."
      : "Read the ticket, its comments and its documents.",
    access === "write"
      ? "Make the smallest change that helps, run the repository's checks, and commit it."
      : "You change no code. For work that is needed, look for an open ticket with `list_tickets`, and file one if there is none.",
    "Put findings of more than a few lines in a document, with `write_document`.",
    "Keep what your next run should know in your notebook, with `write_notebook`.",
    canClose && "If nothing is left for a person to look at, move your ticket to Done with `move_ticket`.",
    "Report what you saw and did. If nothing needed doing, say so in one line.",
  ];
  const list = steps.filter(Boolean).map((step, index) => `${index + 1}. ${step}`);
  return `# ${name}\n\n${purpose}\n\n${list.join("\n")}\n`;
}

/** A runner reads the path in any letter case, so a second spelling would hide a person's file. */
function findSpelled(root: string, path: string): string | undefined {
  if (!existsSync(join(root, ".agents"))) return undefined;
  const files = readdirSync(join(root, ".agents"), { recursive: true, encoding: "utf8" });
  return files.map((file) => `.agents/${file}`).find((file) => sameName(file, path));
}

/** A file that exists is a person's, and stays as it is. */
export function writeInstructions(root: string, name: string, profile: Profile, problem: string | undefined) {
  const path = skillPath(name);
  const existing = findSpelled(root, path);
  if (existing) return { path: existing, isNew: false };
  mkdirSync(join(root, ".agents", name), { recursive: true });
  writeFileSync(join(root, path), crewSkills.get(name) ?? template(name, profile, problem), { flag: "wx" });
  return { path, isNew: true };
}
