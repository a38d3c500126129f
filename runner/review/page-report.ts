/** What `signalbox check-page` answers. It is read here so that the runner need not load a browser's driver. */
import * as z from "zod";

const Verdict = z.enum(["pass", "fail", "unknown"]);
export type Verdict = z.infer<typeof Verdict>;

const Finding = z.object({
  kind: z.enum(["sight", "status", "tap", "overflow", "console", "small-target", "other-site"]),
  result: z.enum([...Verdict.options, "note"]),
  message: z.string(),
});
export type Finding = z.infer<typeof Finding>;

const View = z.object({ size: z.string(), findings: z.array(Finding), screenshots: z.array(z.string()) });
export type View = z.infer<typeof View>;

export const PageReport = z.object({ url: z.string(), verdict: Verdict, views: z.array(View) });
export type PageReport = z.infer<typeof PageReport>;

/** A fault that was seen stands, whatever else was not. A pass needs every view to have proved that it could see. */
export function verdictOn(views: View[]): Verdict {
  const results = views.flatMap(({ findings }) => findings.map(({ result }) => result));
  if (results.includes("fail")) return "fail";
  const saw = ({ findings }: View) => findings.some(({ kind, result }) => kind === "sight" && result === "pass");
  return views.every(saw) && !results.includes("unknown") ? "pass" : "unknown";
}

export const describePage = ({ url, verdict, views }: PageReport) =>
  [
    `${verdict}: ${url}`,
    ...views.flatMap(({ size, findings }) => [
      `\n${size}`,
      ...findings.map(({ result, message }) => `  ${result.padEnd(8)} ${message}`),
    ]),
  ].join("\n");
