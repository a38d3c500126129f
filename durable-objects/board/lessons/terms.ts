/** How lessons and tickets are compared. Both results are stored, so changing either takes a migration. */
import { stemmer } from "stemmer";
import { hash } from "../../../directory/secrets.ts";

/** Letters, digits, and the signs that carry meaning: those of `a <= b`, `C++`, `!=` and `1.5`. */
const meaningful = /[\p{L}\p{Mn}\p{Mc}\p{N}<>=+]|!(?==)|(?<=\p{N})\.(?=\p{N})/gu;

/** The same for a rule whatever its spacing, case and punctuation. */
export const fingerprintOf = (rule: string) =>
  hash(rule.normalize("NFKC").toUpperCase().match(meaningful)?.join("") ?? "");

const stopWords = new Set(
  `about after again all also always am an and any are as at be because been before being both but by can could did didn do does
  doesn doing don each else every for from get got had has have he her here him his how if in instead into is isn it its just let
  ll may me might more most much must my never no nor not now of off on once one only onto or other our out over own please re
  same she should so some still such than that the their them then there these they this those through to too under until up us
  use used using ve very was we were what when where whether which while who why will with without won would yet you your`.split(
    /\s+/,
  ),
);

const UNSPACED = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]{2,})/u;

/** Each term of a text, with how often it is there. A term holds only letters and digits, so it is never FTS5 syntax. */
export function termsIn(text: string): Map<string, number> {
  const words = new Map<string, number>();
  for (const word of text.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]{1,39}/gu) ?? []) {
    if (!stopWords.has(word)) words.set(word, (words.get(word) ?? 0) + 1);
  }
  const terms = new Map<string, number>();
  for (const [word, count] of words) {
    for (const term of termsOfWord(word)) terms.set(term, (terms.get(term) ?? 0) + count);
  }
  return terms;
}

function termsOfWord(word: string): string[] {
  if (/^\w+$/.test(word)) return [stemmer(word)];
  const unaccented = word.normalize("NFKD").replace(/[\u0300-\u036f]|[^\p{L}\p{M}\p{N}]/gu, "");
  const parts = unaccented.normalize("NFC").toLowerCase().split(UNSPACED);
  return parts.flatMap((part, index) => (index % 2 === 1 ? pairsIn(part) : stemsOf(part)));
}

/** Korean joins its particles to a word, a foreign one too, so the first two syllables stand in for a stem. */
function stemsOf(word: string): string[] {
  const [before = "", korean = ""] = word.split(/(\p{sc=Hangul}.*)/u);
  return [...new Set([stemmer(before), korean, korean.slice(0, 2)])].filter(({ length }) => length > 1);
}

/** Scripts that put no spaces between words are matched by each two neighbouring characters. */
const pairsIn = (run: string) => [...run].flatMap((each, index, all) => (index === 0 ? [] : [all[index - 1] + each]));
