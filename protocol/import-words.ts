import type { ImportNote } from "./imports.ts";

export const noteHeadings: Record<ImportNote["kind"], string> = {
  "left-out": "Not carried over",
  changed: "Changed on the way",
  "to-do": "Next steps",
};
