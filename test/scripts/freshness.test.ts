import { rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { makeIfStale } from "../../scripts/freshness.ts";
import { makeTempDir, writeFiles } from "../support/repository.ts";

test("a step runs again when its inputs change, its output is gone or it failed, and not otherwise", async () => {
  const folder = await makeTempDir();
  onTestFinished(() => rm(folder, { recursive: true }));
  const make = vi.fn(() => writeFiles(folder, { "out/made": "" }));
  async function runsAfter(files: Record<string, string>) {
    await writeFiles(folder, files);
    make.mockClear();
    await makeIfStale(folder, { inputs: ["src/**"], output: "out", record: "records/out", make });
    return make.mock.calls.length > 0;
  }

  expect(await runsAfter({ "src/a": "1" })).toBe(true);
  expect(await runsAfter({ "src/a": "1", elsewhere: "" })).toBe(false);
  expect(await runsAfter({ "src/deep/b": "" })).toBe(true);
  await rm(join(folder, "out"), { recursive: true });
  expect(await runsAfter({})).toBe(true);

  make.mockRejectedValueOnce(new Error("cut short"));
  await expect(runsAfter({ "src/a": "2" })).rejects.toThrow("cut short");
  expect(await runsAfter({ "src/a": "1" })).toBe(true);
});
