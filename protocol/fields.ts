import * as z from "zod";
import { limits } from "./limits.ts";

/** Text that SQLite and UTF-8 can hold unchanged, so what is read back is what was sent. */
export const text = (maxChars: number) =>
  z
    .string()
    .max(maxChars)
    .refine((value) => value.isWellFormed() && !value.includes("\0"), "Remove the NUL or the half of a surrogate pair");

export const filledText = (maxChars: number) =>
  text(maxChars).refine((value) => value.trim() !== "", "Must not be blank");

/** One trimmed line. */
export const line = (maxChars: number) =>
  text(maxChars)
    .trim()
    .min(1, "Must not be blank")
    .regex(/^[^\r\n]*$/, "Must be one line");

export const name = line(limits.nameChars);

/** A name that is safe in a URL, a path, a git ref and an @mention. */
export const slug = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9][a-z0-9-]{0,47}$/, "Use up to 48 letters, digits and dashes, starting with a letter or digit");

export const id = z.int().positive();
export const time = z.iso
  .datetime({
    offset: true,
    error: "Use a time with seconds and a zone, such as 2030-01-31T09:00:00Z or 2030-01-31T10:00:00+01:00",
  })
  .refine((text) => !/^(0000|9999)/.test(text), "Use a year from 1 to 9998");
export const clockTime = z.iso.time({ precision: -1 });
export const usd = z.number().min(0).max(1_000_000);
export const color = z.string().regex(/^#[0-9a-fA-F]{6}$/, "Use a colour such as #4a9eff");
export const commit = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, "Use a full commit hash");

export const webUrl = z
  .url({ protocol: /^https?$/, error: "Use a whole address, starting with https:// or http://" })
  .max(limits.urlChars)
  .refine((url) => !/^\w+:\/\/[^/?#]*@/.test(url), "Leave the user name and password out of the address");

export const apiUrl = webUrl.regex(
  /^(https:\/\/|http:\/\/(localhost|127\.0\.0\.1)[:/])[^?#]*$/i,
  "Use an https:// address with no query, since the credential is sent there",
);

function isTimeZone(zone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone: zone }));
  } catch {
    return false;
  }
}

export const timeZone = z.string().trim().max(64).refine(isTimeZone, "Use a time zone such as Europe/Paris");

export const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).max(100).default([]);

/** An optional field that many clients send as null when they have nothing to say. */
export const orAbsent = <Type extends z.ZodType>(type: Type) =>
  type
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();

/** An id or a flag as it arrives in a path or a query string. */
export const idInUrl = z.coerce.number<number>().int().positive();
export const flagInUrl = z.union([z.boolean(), z.stringbool()]);

export const idsInUrl = z.preprocess(
  (ids: number[] | string) => (typeof ids === "string" ? ids.split(",") : ids),
  z.array(idInUrl).max(limits.pageItems),
);

export const onBoard = { slug };

export const paging = {
  limit: z.coerce.number<number>().int().min(1).max(limits.pageItems).default(50),
  cursor: z.string().max(200).optional().describe("The `nextCursor` of the page before"),
};

/** For a list that comes whole unless a `limit` is given. */
export const shortPaging = { ...paging, limit: paging.limit.unwrap().optional() };

export const page = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), nextCursor: z.string().nullable() });
export type Page<Item> = { items: Item[]; nextCursor: string | null };

export const nothing = z.null();

export function slugify(words: string): string {
  return words
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{Mark}/gu, "")
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 48)
    .replace(/^-|-$/g, "");
}
