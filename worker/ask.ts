import { SECOND } from "../protocol/time.ts";

const PATIENCE_MS = 5 * SECOND;

/** A store's answer, or null when it fails or is slow, so that one store holds up none of the others. */
export async function answerOrNull<Answer>(store: string, answer: Promise<Answer>): Promise<Answer | null> {
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(() => late.reject(new Error("It took too long.")), PATIENCE_MS);
  try {
    return await Promise.race([answer, late.promise]);
  } catch (error) {
    console.error(`The store ${store} did not answer.`, error);
    return null;
  } finally {
    clearTimeout(timer);
  }
}

/** Asks every board at once. Those that do not answer are named, so that what the others said is not taken for all. */
export async function askBoards<Answer>(boards: { slug: string }[], ask: (slug: string) => Promise<Answer>) {
  const answers = await Promise.all(boards.map(({ slug }) => answerOrNull(`board/${slug}`, ask(slug))));
  return {
    answers: answers.filter((answer) => answer !== null),
    unreachable: boards.filter((_, index) => answers[index] === null).map(({ slug }) => slug),
  };
}
