import { findPackageJSON } from "node:module";
import { dirname, join } from "node:path";
import { execa } from "execa";
import type * as z from "zod";
import { CommandFailure } from "../failure.ts";
import { printable } from "../terminal.ts";

export const CARRY_ON = "Run the same command again to carry on from here.";

/** wrangler colours its errors even for a file. */
function* withoutColour(line: unknown) {
  yield printable(String(line));
}

/** The wrangler that came with this package, in a folder where no `.env` or wrangler.toml of the user's can steer it. */
export function wranglerIn(folder: string, accountId?: string) {
  const program = join(dirname(String(findPackageJSON("wrangler", import.meta.url))), "bin/wrangler.js");
  const outputPath = join(folder, "output.ndjson");
  const env = {
    ...(accountId && { CLOUDFLARE_ACCOUNT_ID: accountId }),
    // Settings that a shell may hold for the user's other Workers.
    CLOUDFLARE_ENV: undefined,
    WRANGLER_CI_OVERRIDE_NAME: undefined,
    WRANGLER_LOG: "log",
    WRANGLER_HIDE_BANNER: "true",
    WRANGLER_SEND_ERROR_REPORTS: "false",
    WRANGLER_SEND_METRICS: "false",
    WRANGLER_OUTPUT_FILE_PATH: outputPath,
  };
  const start = execa({ cwd: folder, env, reject: false });

  /** With no terminal, so that it asks nothing. */
  async function attempt(args: string[]) {
    const { failed, stdout, all } = await start(process.execPath, [program, ...args], { stdin: "ignore", all: true });
    const command = args.slice(0, 2).filter((word) => !word.startsWith("-"));
    const output = printable(all).trim();
    const failure = new CommandFailure(`\`wrangler ${command.join(" ")}\` failed:\n\n${output}\n\n${CARRY_ON}`);
    return { failure: failed ? failure : undefined, stdout, output };
  }

  async function run(args: string[]): Promise<string> {
    const { failure, stdout } = await attempt(args);
    if (failure) throw failure;
    return stdout;
  }

  return {
    /** Where wrangler records what each command did, one JSON object to a line. */
    outputPath,
    run,

    read: async <Value>(args: string[], schema: z.ZodType<Value>) =>
      schema.parse(JSON.parse(await run([...args, "--json"]))),

    /** Null when it fails in the words of `absence`. Any other failure is not an answer. */
    async find<Value>(args: string[], schema: z.ZodType<Value>, absence: RegExp): Promise<Value | null> {
      const { failure, stdout, output } = await attempt([...args, "--json"]);
      if (!failure) return schema.parse(JSON.parse(stdout));
      if (absence.test(output)) return null;
      throw failure;
    },

    /** At the user's terminal, where it shows its progress and may ask. Stdout is kept for our result. */
    async converse(args: string[]): Promise<void> {
      const output = process.stderr.isTTY ? 2 : ([withoutColour, 2] as const);
      const { failed } = await start(process.execPath, [program, ...args], { stdio: ["inherit", output, output] });
      if (failed) throw new CommandFailure(`\`wrangler ${args[0]}\` stopped, for the reason above. ${CARRY_ON}`);
    },
  };
}

export type Wrangler = ReturnType<typeof wranglerIn>;

/** Whether wrangler, under `converse`, can ask a question. Where it cannot, it takes its own defaults. */
export const canAsk = () => Boolean(process.stdin.isTTY && process.stderr.isTTY && !process.env.CI);
