/**
 * An alert's class: its title without what changes from one report of a problem to the next, but with what names the
 * subject. A number counts as a name when it is part of a word or an address, or follows `#` or a noun such as "port".
 */
const anyOf = (words: string) => `(?:${words.trim().split(/\s+/).join("|").replaceAll("_", " ")})`;
const pattern = (...parts: string[]) => new RegExp(parts.join(""), "gu");

const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]{0,4}ber|r?uary|ch|il|e|y|ust|t)?";
const WEEKDAY = "(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?,? )?";
const DAY_OF_MONTH = String.raw`\d\d?(?:st|nd|rd|th)?`;
const ZONE = String.raw`(?:z| ?(?:utc|gmt|[ecmpbij][sd]t|[cew]es?t)\b)?(?: ?[+-]\d\d:?\d\d)?`;
const CLOCK = String.raw`\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m\b)?${ZONE}`;

const TIME_UNIT = anyOf(`(?:nano|micro|milli)?seconds? secs? minutes? mins? hours? hrs? days? weeks? months?
  years? [nμum]?s [mhdwy]`);
const UNIT = anyOf(`${TIME_UNIT} [kmgtp]?i?b(?:ps|/s)? [kmgt]i? bytes? x times? percent rps qps st nd rd th [ap]m`);
const NUMBER = String.raw`\d+(?:(?:,\d{3})+(?:\.\d+)?|[.,]\d+)?`;
const AMOUNT = `${NUMBER}(?: ?%|(?: ?${UNIT}|/${TIME_UNIT})(?![a-z]))`;

/** Unlike a request's or a commit's, the id of one of these is the same in the next report. */
const NAMED_BY_HASH = anyOf("host node server instance vm container volume device tenant customer account user");
const NAMED_BY_NUMBER = anyOf(`${NAMED_BY_HASH} pr mr request issue ticket job task bug incident port machine worker
  runner pod shard partition replica broker cluster rack zone disk drive gpu sensor camera site database db vlan
  switch router room order invoice project board id number no\\.`);
const naming = (noun: string) => String.raw`\b${noun}(?:[ _]?id)?[ =:!(["']{1,3}`;
/** Whatever is said to be down is a subject, and so its number is a name. */
const IS_DOWN = ` (?:is|went) ${anyOf("down offline unreachable not_responding")}`;
const STATUS_PHRASE = anyOf(`ok bad_request unauthorized forbidden not_found request_time-?out conflict gone
  too_many_requests internal_server_error not_implemented bad_gateway service_(?:temporarily_)?unavailable
  gateway_time-?out overloaded`);

/** Not in the middle of a word, a host, a path or a reference. */
const IN_WORD = String.raw`[\w\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}]`;
const BEGINS = `(?<!${IN_WORD}|#|${IN_WORD}[./@-])`;
const ENDS = String.raw`(?!\w|[./@:-]\w)`;
const GAP = "\0";

const passing = [
  pattern(`(?<!${naming(NAMED_BY_HASH)})[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`),
  pattern(
    String.raw`(?<![\w#]|\w[.-]|${naming(NAMED_BY_HASH)})`,
    String.raw`(?:0x[0-9a-f]+|(?=\d*[a-f])[0-9a-f]{7,})(?![\w-]|\.\w)`,
  ),
  pattern(
    String.raw`(?<!\d)\d{4}([-/])\d\d\1\d\d(?:[t ]${CLOCK})?|(?<!\d)20\d\d[01]\d[0-3]\d(?:[t_-]?\d{4,6}z?)?(?!\d)`,
  ),
  pattern(BEGINS, String.raw`(?:\d\d?([./])\d\d?\1\d{4}|\d\d/\d\d/\d\d)`, ENDS),
  pattern(BEGINS, String.raw`\d\d?([-/])${MONTH}\1\d{4}(?::${CLOCK})?`, ENDS),
  pattern(BEGINS, WEEKDAY, String.raw`(?:${MONTH}\.? ${DAY_OF_MONTH}|${DAY_OF_MONTH} ${MONTH})(?:,? \d{4})?`, ENDS),
  pattern(BEGINS, "(?<!:)", CLOCK, ENDS),
  pattern(BEGINS, String.raw`[1-5]\d\d[ :(]+`, STATUS_PHRASE, ENDS),
  pattern(String.raw`\b(?:attempt|retry|try|run|build) #\d+|\breq_\w{16,}`),
  pattern(BEGINS, `(?:${AMOUNT})(?:(?:,? | and |[-/])?${AMOUNT})*`, ENDS),
  pattern(String.raw`\b(?:an?|one|two|three|a few) (?:second|minute|hour|day|week|month|year)s?\b`),
  pattern(
    BEGINS,
    String.raw`(?<!${naming(NAMED_BY_NUMBER)}|_id[ =:]{1,2}|(?:[\d.-][a-z]*|localhost|[\]:]):|\d,)(?!(?<=[a-z]:)\d{4})`,
    `${NUMBER}(?:(?:[-/]| of )${NUMBER})?(?!${IS_DOWN})`,
    ENDS,
  ),
];

const singulars: Record<string, string> = { are: "is", were: "was", have: "has" };

/** So that "1 retry has failed" is "2 retries have failed". It need not be good English, only the same for both. */
const singular = (word: string) =>
  (Object.hasOwn(singulars, word) ? (singulars[word] ?? word) : word).replace(/(?<=\w\w)(?:ies|y|s*es|s+e?|e)$/, "");

export function classOf(title: string): string {
  const plain = title.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");
  const lasting = passing
    .reduce((text, each) => text.replace(each, GAP), plain)
    .replace(/\0(?: [a-z]+(?![\w./:-]\w|\w)){1,3}/g, (counted) => counted.replace(/[a-z]+/g, singular))
    .replace(/\b(pr|mr|issue|ticket) ?#/g, "$1 ")
    .replace(/[\0\s,;!?()[\]"'`=~+$€£]+|(?<!\w)[-–—]+(?!\w)|[.:]+(?!\w)/g, " ");
  return lasting.replace(/ +/g, " ").trim() || "(numbers only)";
}
