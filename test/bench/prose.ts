/** Made-up text with the statistics of a project's own: a few words are everywhere, and most are rare (Zipf's law). */

const glue = "the a to of in when and is not before with for it that after".split(" ");
const common = `test file change error build check run code user page request data update function value field list name
  type call return fail message server config table query ticket branch commit review import module script cache token
  date path route form button state event log version package schema column index migration session payment order email
  invoice deploy retry timeout header cookie upload image search filter sort export report queue worker lock permission
  account price currency refund cart checkout locale translation layout style font modal dialog link redirect status`.split(
  /\s+/,
);
const syllables = "ba co di fu ga he ki lo mu na po ri sa tu ve wo xi zo bra cle dro fli gru pla ste tri".split(" ");
const VOCABULARY = 12_000;

function wordAt(rank: number): string {
  if (rank < common.length) return common[rank];
  const digits = [...(rank + 700).toString(syllables.length)];
  return `${digits.map((digit) => syllables[Number.parseInt(digit, syllables.length)]).join("")}k`;
}

/** The same seed gives the same text. */
export function createProse(seed: number) {
  let state = seed;
  function random(): number {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  }
  // Shifted by a few ranks, which the glue words hold in real text.
  const word = () => wordAt(Math.floor(4 * (VOCABULARY / 4) ** random()) - 4);
  const sentence = (words: number) =>
    `${Array.from({ length: words }, () => (random() < 0.35 ? glue[Math.floor(random() * glue.length)] : word())).join(" ")}.`;
  const text = (words: number) => Array.from({ length: Math.ceil(words / 15) }, () => sentence(15)).join(" ");
  return { sentence, text };
}
