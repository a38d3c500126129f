/** The forms in which the stand-in answers. */

export interface Answer {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
}

export type Fields = Record<string, string>;

export const ok = (body: unknown, status = 200): Answer => ({ status, body });
export const no = (status: number, message: string, headers?: Fields): Answer => ({
  status,
  body: { message },
  headers,
});

/** GitHub does it, and its answer never arrives. */
export const loseAnswer = (act: () => Promise<Answer>) => act().then(() => no(502, "Bad Gateway"));

export function pageOf<Item extends object>(items: Item[], { page = "1", per_page = "30" }: Fields) {
  const numbered = items.map((item, index) => ({ id: index + 1, ...item }));
  return numbered.slice((Number(page) - 1) * Number(per_page), Number(page) * Number(per_page));
}
