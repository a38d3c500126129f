/** Whoever edits an automation may give an agent's commands values, but only the repository may say what runs. */

const reservedPrefixes = [
  "LD DYLD BASH ZSH XDG SSH SSL OPENSSL CURL GCONV", // the shell and what every program loads
  "GIT GH ANTHROPIC CLAUDE SIGNALBOX SANDBOX AWS GOOGLE GCLOUD CLOUDSDK AZURE DOCKER", // tools with credentials
  "NPM_CONFIG PNPM YARN COREPACK BUN DENO PIP UV POETRY CARGO RUSTUP CGO GEM BUNDLE COMPOSER MAVEN GRADLE DOTNET",
];
const reservedNames = [
  "HOME SHELL ENV IFS PS[0-4] PROMPT_COMMAND SHELLOPTS BASHOPTS ZDOTDIR TMPDIR TMP TEMP EDITOR VISUAL BROWSER",
  String.raw`[A-Z]*PATH \w*_HOME \w*_ROOT \w*PAGER \w*PROXY \w*ASKPASS \w*CA_BUNDLE \w*_OPTIONS \w*_OPTS LESS\w*`,
  String.raw`NODE_(?!ENV$)\w+ PYTHON\w+ PERL\w+ RUBY\w+ RUST(C\w*|FLAGS) CC CXX MAKEFLAGS MAKEFILES`,
  "GO(ROOT|FLAGS|ENV|CACHE|CACHEPROG|MODCACHE|TOOLCHAIN|SUMDB|NOSUMDB|PRIVATE|INSECURE|AUTH)",
];
const anyOf = (lists: string[]) => lists.join(" ").replaceAll(" ", "|");
const reserved = new RegExp(`^((${anyOf(reservedPrefixes)})_.*|${anyOf(reservedNames)})$`, "i");
const wellFormed = /^[A-Za-z_]\w*$/;

/** `granted` names the variables that the runner gives the agent itself, which an automation may not replace. */
export function screenVariables(variables: Record<string, string>, granted: string[]) {
  const isSafe = (name: string) => wellFormed.test(name) && !reserved.test(name) && !granted.includes(name);
  return {
    passed: Object.fromEntries(Object.entries(variables).filter(([name]) => isSafe(name))),
    leftOut: Object.keys(variables).filter((name) => !isSafe(name)),
  };
}
