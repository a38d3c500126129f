import { parsePatch, type StructuredPatch, type StructuredPatchHunk } from "diff";

export interface Line {
  sign: "+" | "-" | " ";
  /** In the file as it was for a removed line, and otherwise as it is now. */
  number: number;
  code: string;
  /** Lines that the diff does not show come before it. */
  followsGap: boolean;
}

export interface ChangedFile {
  path: string;
  /** What happened to it beyond its lines. */
  notes: string[];
  lines: Line[];
}

/** Null when the text is no patch, as when masking a secret has taken lines out of it. */
export function readFiles(patch: string): ChangedFile[] | null {
  try {
    return parsePatch(patch).map(toFile);
  } catch {
    return null;
  }
}

function toFile(patch: StructuredPatch): ChangedFile {
  const { isCreate, isDelete, isRename, isBinary, oldMode, newMode, hunks } = patch;
  const [before = "", after = ""] = [patch.oldFileName, patch.newFileName].map((name) => name?.replace(/^[ab]\//, ""));
  const notes = [
    isCreate && "new",
    isDelete && "deleted",
    isRename && `was ${before}`,
    isBinary && "binary",
    newMode && newMode !== (oldMode ?? "100644") && `mode ${newMode}`,
  ];
  return {
    path: isDelete ? before : after,
    notes: notes.filter((note) => typeof note === "string"),
    lines: hunks.flatMap(linesOf),
  };
}

function linesOf({ oldStart, newStart, lines }: StructuredPatchHunk, place: number): Line[] {
  let [before, after] = [oldStart, newStart];
  return lines
    .filter((line) => !line.startsWith("\\"))
    .map((line, index) => {
      const sign = line[0] === "+" || line[0] === "-" ? line[0] : " ";
      const number = sign === "-" ? before : after;
      if (sign !== "+") before++;
      if (sign !== "-") after++;
      return { sign, number, code: visible(line.slice(1)), followsGap: index === 0 && place > 0 };
    });
}

/** A character that reorders text could make code read as something that it is not. */
const visible = (code: string) =>
  code
    .replace(/\r$/, "")
    .replace(/\p{Bidi_Control}/gu, (mark) => `<U+${mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}>`);
