/** Finds the programs that a shell command would start, with their arguments as far as the text gives them. */
import {
  type Command,
  type CommandArgument,
  forEachChild,
  parse,
  type Redirection,
  type SyntaxNode,
  type WordPart,
} from "unbash";

/** Stands for text that is known only when the command runs. */
export const UNKNOWN = "\uE000";
const BRACE_WORDS = 100;

export interface Call {
  words: string[];
  /** What it is given on stdin by a here-document, or by `echo` and the like in its pipeline. */
  input: string;
}

/** Throws a `SyntaxError` for a script that does not parse. */
export function callsIn(script: string): Call[] {
  const calls: Call[] = [];
  const variables = new Map<string, string>();

  function textOf(part: WordPart): string {
    if (part.type === "DoubleQuoted" || part.type === "LocaleString") return part.parts.map(textOf).join("");
    if (part.type === "SimpleExpansion" || part.type === "ParameterExpansion") {
      return variables.get(part.text.replace(/^\$\{?|\}$/g, "")) ?? UNKNOWN;
    }
    return "value" in part ? part.value : UNKNOWN;
  }

  function expand(word: CommandArgument): string[] {
    if (word.type === "Assignment") return [word.text];
    if (!word.parts) return [word.value];
    const [only] = word.parts.length === 1 ? word.parts : [];
    if (only?.type.endsWith("Expansion") && only.type !== "BraceExpansion") return textOf(only).trim().split(/\s+/);
    return word.parts.reduce(
      (heads, part) => {
        const tails = part.type === "BraceExpansion" ? part.text.slice(1, -1).split(",") : [textOf(part)];
        return heads.flatMap((head) => tails.map((tail) => head + tail)).slice(0, BRACE_WORDS);
      },
      [""],
    );
  }

  function fed(redirect: Redirection): string[] {
    if (redirect.type === "HereDoc") return [redirect.body.text];
    return redirect.type === "HereString" && redirect.target ? expand(redirect.target) : [];
  }

  /** Gives what the command prints, if that can be told. */
  function record(command: Command, piped: string): string {
    const words = command.name ? [command.name, ...command.args].flatMap(expand) : [];
    const input = command.redirects.flatMap(fed).join("\n") || piped;
    const assignments = command.prefix.flatMap((item) => (item.type === "Assignment" ? item.text : []));
    calls.push({ words: assignments.length > 0 ? ["env", ...assignments, ...words] : words, input });
    if (words[0] !== "echo" && words[0] !== "printf") return words[0] === "cat" ? input : "";
    return printedBy(words);
  }

  function visit(node: SyntaxNode, piped = ""): string {
    if (node.type === "Script" && node.errors?.[0]) throw new SyntaxError(node.errors[0].message);
    if (node.type === "Pipeline") return node.commands.reduce((input, command) => visit(command, input), piped);
    forEachChild(node, (child) => visit(child));
    if (node.type === "Assignment") {
      const { name, value, append } = node;
      const text = value.type === "Word" ? (value.parts?.map(textOf).join("") ?? value.value) : UNKNOWN;
      variables.set(name, append ? (variables.get(name) ?? UNKNOWN) + text : text);
    }
    return node.type === "Command" ? record(node, piped) : "";
  }

  visit(parse(script));
  return calls;
}

/** For `echo` and `printf`. */
function printedBy([program, ...args]: string[]): string {
  if (program === "printf" && args[0] === "%s\\n") return args.slice(1).join("\n");
  const typed = args.join(" ").replace(/^(-[neE]+ |%s\S* )+/, "");
  const unescaped = typed.replaceAll("\\n", "\n");
  // zsh's `echo` makes a line break of `\n` and bash's does not, so both are judged.
  return typed === unescaped || (program === "printf" && !args[0]?.startsWith("%s"))
    ? unescaped
    : `${unescaped}\n${typed}`;
}
