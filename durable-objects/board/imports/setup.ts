/** The first import shapes the new board's own columns and agents. A later one only adds. */
import { eq } from "drizzle-orm";
import { Automation } from "../../../protocol/automations.ts";
import { type ImportSetup, importKey } from "../../../protocol/imports.ts";
import { defaultProfile } from "../../../protocol/members.ts";
import type { Input } from "../../../protocol/operations.ts";
import { defaultPolicy } from "../../../protocol/policy.ts";
import { validate } from "../../../protocol/validate.ts";
import { sameName } from "../../../protocol/words.ts";
import { putAutomations } from "../automations/save.ts";
import { followRename, readSet } from "../automations/set.ts";
import type { BoardContext } from "../context.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { getPolicy } from "../settings/settings.ts";
import { allColumns, columnWithRole, createColumn, updateColumn } from "../tickets/columns.ts";
import { findLabel, putLabel } from "../tickets/labels.ts";
import { allMembers, createMember, findMember, updateMember } from "../tickets/members.ts";
import { members } from "../tickets/schema.ts";
import { holdBoard } from "./hold.ts";
import { bring, namesBrought, requireImport, updateImport } from "./state.ts";

type Setup = Input<"importSetup">;

export function importSetup(ctx: BoardContext, setup: Setup): null {
  const { slug } = setup;
  const { defaultsRevision } = requireImport(ctx);
  const before = namesBrought(ctx);
  if (before.size === 0) {
    const hasDefaults = readSet(ctx).revision === defaultsRevision;
    shapeNewBoard(ctx, setup);
    if (hasDefaults) updateImport(ctx, { defaultsRevision: readSet(ctx).revision });
  }

  for (const [index, { name, color }] of setup.columns.entries()) {
    if (!bring(ctx, "column", name)) continue;
    const existing = allColumns(ctx).find((column) => sameName(column.name, name));
    if (!existing) createColumn(ctx, { slug, name, color, index });
    else if (before.size === 0) updateColumn(ctx, { slug, id: existing.id, color, index });
  }
  for (const label of setup.labels) {
    if (bring(ctx, "label", label.name) && !findLabel(ctx, label.name)) putLabel(ctx, { slug, ...label });
  }
  for (const member of setup.members) {
    if (bring(ctx, member.kind, member.name)) addMember(ctx, member, setup, before);
  }
  if (namesBrought(ctx).size > before.size) holdBoard(ctx);
  return null;
}

function shapeNewBoard(ctx: BoardContext, { slug, columns, members, fallbackModel }: Setup): void {
  for (const { name, role } of columns) if (role) updateColumn(ctx, { slug, id: columnWithRole(ctx, role).id, name });
  // At once, so that the revision which this makes does not pass for a person's edit.
  for (const event of ctx.events) if (event.type === "column.renamed") followRename(ctx, event);

  for (const { name, kind } of allMembers(ctx)) {
    const { displayName, model = null } = members.find((member) => member.name === name) ?? {};
    updateMember(ctx, { slug, name, displayName, profile: kind === "agent" ? { model, fallbackModel } : undefined });
  }
}

function addMember(ctx: BoardContext, member: ImportSetup["members"][0], setup: Setup, before: Map<string, string>) {
  const { name, displayName, kind, model } = member;
  const profile = kind === "agent" ? { ...defaultProfile, model, fallbackModel: setup.fallbackModel } : undefined;
  const wasPerson = before.has(importKey("person", name));
  // An agent passes for a person while its workspace is not found.
  if (wasPerson && profile && findMember(ctx, name)?.kind === "person") {
    ctx.db.update(members).set({ kind, profile }).where(eq(members.name, name)).run();
  } else if (!wasPerson && !before.has(importKey("agent", name)) && !findMember(ctx, name)) {
    createMember(ctx, { name, displayName, kind, profile });
  }
}

export function importAutomations(ctx: LedgerContext, input: Input<"importAutomations">): null {
  const { defaultsRevision, hasRun } = requireImport(ctx);
  const set = readSet(ctx);
  const hasDefaults = set.revision === defaultsRevision && !hasRun;
  const kept = hasDefaults ? [] : set.automations;
  const added = input.automations.flatMap((written) => {
    const { id, enabled } = validate(Automation, written);
    if (!bring(ctx, "automation", id)) return [];
    const isTaken = kept.some((automation) => automation.id === id);
    // On a board that has run, a timer would start at once.
    return [{ ...Object(written), id: isTaken ? `imported-${id}` : id, enabled: enabled && !hasRun }];
  });
  const hasSettings = input.dailyBudgetUsd !== undefined || input.minDescriptionLength !== undefined;
  if (added.length === 0 && !(hasDefaults && hasSettings)) return null;

  holdBoard(ctx);
  const hasDefaultBudget = getPolicy(ctx).dailyBudgetUsd === defaultPolicy.dailyBudgetUsd;
  const { revision } = putAutomations(ctx, {
    slug: input.slug,
    automations: added.length > 0 ? [...kept, ...added] : set.automations,
    minDescriptionLength: hasDefaults ? input.minDescriptionLength : (set.minDescriptionLength ?? undefined),
    dailyBudgetUsd: hasDefaults && hasDefaultBudget ? input.dailyBudgetUsd : undefined,
  });
  if (added.length === 0) updateImport(ctx, { defaultsRevision: revision });
  return null;
}
