interface Fitting {
  quote?: (character: string) => string;
  sizeOf?: (text: string) => number;
}

/** Escapes text and cuts it so that the result is within a limit, never inside a character or its escape. */
export function fit(text: string, limit: number, { quote = String, sizeOf = (text) => text.length }: Fitting = {}) {
  const pieces = Array.from(text, (character) => quote(character));
  const whole = pieces.join("");
  if (sizeOf(whole) <= limit) return whole;

  let room = limit - sizeOf("…");
  const end = pieces.findIndex((piece) => {
    room -= sizeOf(piece);
    return room < 0;
  });
  return `${pieces.slice(0, end).join("")}…`;
}

export const inJsonBytes: Fitting = { sizeOf: (text) => Buffer.byteLength(JSON.stringify(text)) - 2 };

const SLACK_SECTION_CHARS = 3000;
const slackEntities: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** Text for one section of a Slack message, in which it can become no mention and no disguised link. */
export const fitForSlack = (text: string) =>
  fit(text, SLACK_SECTION_CHARS, { quote: (character) => slackEntities[character] ?? character });
