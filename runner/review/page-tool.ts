/** Runs `signalbox check-page` on a change's preview, and leaves what it saw in `dir`, for the ticket. */
import { mkdtemp, readFile, writeFile } from "node:fs/promises";
import { findPackageJSON } from "node:module";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { execa } from "execa";
import * as z from "zod";
import { commandEnvironment, type Environment } from "../host/environment.ts";
import { startReaper } from "../host/reaper.ts";
import { quote } from "../prompt/markup.ts";
import type { Secrets } from "../secrets.ts";
import { remove } from "../state.ts";
import { describePage, PageReport } from "./page-report.ts";
import type { Tool } from "./server.ts";

/** Each leaves up to five files, and a ticket has room for only so many. */
const CHECKS_PER_RUN = 5;

const signalbox = join(dirname(String(findPackageJSON(import.meta.url))), "cli/signalbox.js");

const words = z.string().trim().min(1).max(200);
const Input = z.object({
  path: z.string().max(1000).describe("On the preview, such as / or /basket?items=2"),
  taps: z
    .array(
      z.object({
        text: words.describe("The text or label of what to tap"),
        expect: words.optional().describe("Text that the tap must make appear"),
      }),
    )
    .max(10)
    .default([]),
});
type Input = z.infer<typeof Input>;

interface Preview {
  previewUrl: string;
  commit: string;
  dir: string;
  env: Environment;
  secrets: Secrets;
}

export function pageTool({ previewUrl, commit, dir, env, secrets }: Preview): Tool<Input> {
  let made = 0;
  return {
    name: "check_page",
    description: `Open a page of the change's preview in a real browser, at phone and desktop size. Gives pictures, what came of each tap, sideways overflow, console errors and small targets, and attaches them to the ticket. "unknown" means that it could not see, and is no pass. At most ${CHECKS_PER_RUN} times.`,
    input: Input,

    async call({ path, taps }, signal) {
      const url = addressOn(previewUrl, path);
      if (made === CHECKS_PER_RUN) throw new Error(`A review may check ${CHECKS_PER_RUN} pages, and this one has.`);
      const name = `page-${commit.slice(0, 7)}-${++made}`;
      const scratch = await mkdtemp(join(tmpdir(), "signalbox-"));
      try {
        const report = await checkPage(url, taps, scratch, env, signal);
        const text = secrets.mask(describePage(report));
        await writeFile(join(dir, `${name}.txt`), `${text}\n`);
        const pictures = report.views
          .flatMap(({ screenshots }) => screenshots)
          .map(async (picture) => {
            const bytes = await readFile(picture);
            await writeFile(join(dir, `${name}-${basename(picture)}`), bytes);
            return [
              { type: "text" as const, text: basename(picture) },
              { type: "image" as const, mimeType: "image/jpeg", data: bytes.toString("base64") },
            ];
          });
        return [{ type: "text", text: quote("evidence", text) }, ...(await Promise.all(pictures)).flat()];
      } finally {
        await remove(scratch);
      }
    },
  };
}

/** A preview may be a folder on a site that has others, so the path counts from there. */
export function addressOn(previewUrl: string, path: string): string {
  const { origin, pathname } = new URL(previewUrl);
  const root = origin + pathname.replace(/\/?$/, "/");
  const address = /^\/(?![/\\])/.test(path) ? new URL(`.${path}`, root).href : null;
  if (address?.startsWith(root)) return address;
  throw new Error(`Only the preview can be checked. Give a path under ${root}, starting with one slash.`);
}

/** In a process of its own, which has none of the runner's keys and cannot outlive the call. */
async function checkPage(url: string, taps: Input["taps"], scratch: string, env: Environment, signal: AbortSignal) {
  const steps = taps.flatMap(({ text, expect }) => [`--tap=${text}`, ...(expect ? [`--expect=${expect}`] : [])]);
  const reaper = startReaper();
  const { stdout, stderr } = await execa(
    process.execPath,
    [signalbox, "check-page", url, "--json", `--screenshots=${scratch}`, ...steps],
    {
      env: { ...commandEnvironment(env), CHROMIUM_PATH: env.CHROMIUM_PATH, TMPDIR: scratch, ...reaper.mark },
      extendEnv: false,
      stdin: "ignore",
      detached: true,
      reject: false,
      cancelSignal: signal,
    },
  ).finally(reaper.reap);
  signal.throwIfAborted();
  if (!stdout) throw new Error(`The page check gave no result. ${stderr}`);
  return PageReport.parse(JSON.parse(stdout));
}
