import { homedir } from "node:os";
import { join } from "node:path";
import { Failure } from "../failure.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

const forEveryone = [
  /^(PATH|HOME|USER|LOGNAME|SHELL|TERM|TMPDIR|TZ|LANG|LANGUAGE|LC_\w+|XDG_(CACHE|CONFIG|DATA|STATE)_HOME)$/,
  /^(HTTPS?|ALL|NO)_PROXY$/i,
  /^(SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE)$/,
  /^((JAVA|ANDROID|CARGO|RUSTUP|GEM|PNPM|VOLTA)_HOME|(DOTNET|PYENV|RBENV)_ROOT|(NVM|ASDF|ASDF_DATA|MISE_DATA)_DIR)$/,
  /^(GOPATH|GOROOT|SDKROOT|DEVELOPER_DIR)$/,
];
const forClaude = /^(ANTHROPIC_|CLAUDE_|DISABLE_|API_TIMEOUT_MS$)/;

const pick = (env: Environment, patterns: RegExp[]): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name]) => patterns.some((pattern) => pattern.test(name))));

/** For the repository's own commands: what toolchains need, and no credential. */
export const commandEnvironment = (env: Environment) => pick(env, forEveryone);

/** For named commands: what it takes to show a notification on this machine's screen. */
export const desktopVariables = (env: Environment) =>
  pick(env, [/^((WAYLAND_)?DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|XDG_RUNTIME_DIR)$/]);

/** What toolchains need, with what it takes to reach the model. */
export function claudeVariables(env: Environment): Environment {
  const providers = [
    ...(env.CLAUDE_CODE_USE_BEDROCK ? [/^AWS_/] : []),
    ...(env.CLAUDE_CODE_USE_VERTEX ? [/^(CLOUD_ML_REGION$|GOOGLE_|GCLOUD_|VERTEX_)/] : []),
  ];
  return pick(env, [...forEveryone, forClaude, ...providers]);
}

/** For the CLI, and so for the agent's commands. */
export function claudeEnvironment(env: Environment): Environment {
  return {
    // The CLI's own ten retries would hold a lease for minutes. The ledger retries too, and shows that it does.
    CLAUDE_CODE_MAX_RETRIES: "3",
    // An agent's memory is in `.agents/`, where people review it.
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
    ...claudeVariables(env),
  };
}

/** The variables that an agent's profile names. */
export function namedVariables(env: Environment, names: string[]): Record<string, string> {
  return Object.fromEntries(
    names.map((name) => {
      const value = env[name];
      if (value !== undefined) return [name, value];
      throw new Failure("bad-config", `The profile names the variable ${name}, which is not set on this runner.`);
    }),
  );
}

export const homeDir = (env: Environment) => env.HOME ?? homedir();
export const cargoHome = (env: Environment) => env.CARGO_HOME ?? join(homeDir(env), ".cargo");
export const configHome = (env: Environment) => env.XDG_CONFIG_HOME ?? join(homeDir(env), ".config");
export const claudeConfigDir = (env: Environment) => env.CLAUDE_CONFIG_DIR ?? join(homeDir(env), ".claude");
/** Where the CLI keeps the conversations that it had in `cwd`, and long outputs of tools even when told to keep none. */
export const claudeProjectDir = (env: Environment, cwd: string) =>
  join(claudeConfigDir(env), "projects", cwd.replace(/[^a-zA-Z0-9]/g, "-"));
export const claudeConfigFile = (env: Environment) => join(env.CLAUDE_CONFIG_DIR ?? homeDir(env), ".claude.json");
