import { parseEnv } from "node:util";

/** A value, and the name that it goes by. */
export type Setting = [name: string, value: string];

/** What a file that is one bare value is taken to hold. */
const BARE_NAME = "secret";
const assignment = /^[^=:]*[=:](?![=\s]*$)|^.*:\s*$|^\w{1,40}=\s*$/;
const quotedText = /"((?:[^"\\\n]|\\.)*)"(\s*:)?/g;

/** The settings in a file, whether it is dotenv, JSON, YAML, INI or a bare key. Each may come in several readings. */
export function settingsIn(content: string): Setting[] {
  const text = content.replace(/\r\n?/g, "\n");
  const lines = text.split("\n").filter((line) => !/^\s*([#;]|$)/.test(line));
  const dotenv = Object.entries(parseEnv(text)).map(([name, value = ""]): Setting => [name, value]);
  return [...dotenv, ...byLine(lines)];
}

/** An indented value's name includes those of the lines above that it belongs to. */
function byLine(lines: string[]): Setting[] {
  let path: { indent: number; name: string }[] = [];
  return lines.flatMap((line): Setting[] => {
    const indent = line.search(/\S/);
    const name = assignment.exec(line)?.[0] ?? "";
    const parents = path.filter((parent) => parent.indent < indent);
    path = [...parents, { indent, name }];
    const within = parents.map((parent) => parent.name).join(" ");
    const value = line
      .slice(name.length)
      .replace(/\s#.*/, "")
      .replace(/^[\s"']+|[\s"',]+$/g, "");
    return [[`${within} ${name || (lines.length === 1 ? BARE_NAME : "")}`, value], ...quotedIn(line, within, name)];
  });
}

function quotedIn(line: string, within: string, lineName: string): Setting[] {
  let name = lineName;
  return [...line.matchAll(quotedText)].flatMap(([, text = "", isKey]) => {
    if (isKey) name = text;
    return isKey ? [] : text.split("\\n").map((value): Setting => [`${within} ${name}`, value]);
  });
}
