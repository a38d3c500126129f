import type { Bindings } from "../durable-objects/runtime/bindings.ts";

export interface App {
  Bindings: Bindings;
}
