export interface Options {
  /** Whether any of these was given. A long one may be cut short, and a short one may be in a cluster. */
  has(...names: string[]): boolean;
  valuesOf(...names: string[]): string[];
  operands: string[];
}

const spells = (typed: string, name: string) => typed === name || (typed.startsWith("--") && name.startsWith(typed));

/** Reads arguments as git does, where options may come anywhere before `--`. `valued` are those that take a value. */
export function readOptions(args: string[], valued: string[] = []): Options {
  const given: { typed: string; value?: string }[] = [];
  const operands: string[] = [];
  const rest = [...args];
  const takesValue = (typed: string) => valued.some((name) => spells(typed, name));

  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === "--") operands.push(...rest.splice(0));
    else if (arg.startsWith("--")) {
      const [typed = "", value] = arg.split(/=(.*)/s);
      given.push({ typed, value: value ?? (takesValue(typed) ? rest.shift() : undefined) });
    } else if (/^-./.test(arg)) {
      const letters = Array.from(arg.slice(1), (letter) => `-${letter}`);
      const last = letters.findIndex(takesValue);
      given.push(...(last < 0 ? letters : letters.slice(0, last)).map((typed) => ({ typed })));
      if (last >= 0) given.push({ typed: `-${arg[last + 1]}`, value: arg.slice(last + 2) || rest.shift() });
    } else operands.push(arg);
  }

  const named = (names: string[]) => given.filter(({ typed }) => names.some((name) => spells(typed, name)));
  return {
    operands,
    has: (...names) => named(names).length > 0,
    valuesOf: (...names) => named(names).flatMap(({ value }) => value ?? []),
  };
}
