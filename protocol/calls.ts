/** What every store does around a handler, whichever database it has. */

import type { AuditEntry } from "./access.ts";
import type { Actor, Author } from "./actors.ts";
import { limits } from "./limits.ts";
import { type OperationName, operations } from "./operations.ts";
import { refuse } from "./refusal.ts";
import { HOUR, iso } from "./time.ts";
import { shorten } from "./words.ts";

export interface Idempotency {
  /** A digest of the credential, the route and the caller's key. */
  key: string;
  /** A digest of the input. */
  digest: string;
}

export const IDEMPOTENCY_MS = limits.idempotencyHours * HOUR;

export function replay(record: { digest: string; reply: unknown }, { digest }: Idempotency): unknown {
  if (record.digest === digest) return record.reply;
  throw refuse("idempotency-key-reused", "This Idempotency-Key was used with another body. Send a new key.");
}

export const authorOf = ({ kind, name }: Author): Author => ({ kind, name });

export function auditEntry(id: string, now: number, actor: Actor, operation: OperationName, input: object): AuditEntry {
  const { slug, board } = input as { slug?: string; board?: string | null };
  const shown = Object.entries(input).map(([field, value]) => {
    return [field, operations[operation].secretFields?.includes(field) ? "(secret)" : value];
  });
  return {
    id,
    at: iso(now),
    actor: authorOf(actor),
    credentialId: actor.credentialId,
    operation,
    board: slug ?? board ?? null,
    input: shorten(JSON.stringify(Object.fromEntries(shown)), 2000),
  };
}
