import { SECOND } from "../../protocol/time.ts";

/** `AbortSignal.timeout`, but its timer ends with the scope. A pending one keeps an object awake, and billed. */
export function timeLimit(seconds: number): { signal: AbortSignal } & Disposable {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), seconds * SECOND);
  return { signal: controller.signal, [Symbol.dispose]: () => clearTimeout(timer) };
}
