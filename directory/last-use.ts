import { HOUR } from "../protocol/time.ts";

/** Last use is kept to the hour, so that a busy credential costs at most 24 written rows a day. */
export const isWorthNoting = (lastUsedAt: number | null, now: number) => now - (lastUsedAt ?? 0) > HOUR;
