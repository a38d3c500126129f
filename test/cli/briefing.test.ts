import { afterAll, beforeAll, expect } from "vitest";
import { type ControlPlane, startControlPlane } from "../support/control-plane.ts";
import { test } from "./command.ts";

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
});
afterAll(() => plane.stop());

test("briefing prints, marks and schedules", { timeout: 180_000 }, async ({ machine }) => {
  const { api } = plane;
  const run = (...args: string[]) => machine.signalbox(["briefing", ...args, "--data", plane.dataFolder]);
  await api.createBoard({ name: "Shop" });
  await api.createChannel({ type: "webhook", name: "Phone", url: `${plane.url}/healthz` });
  await api.createTicket({ slug: "shop", title: "Which \u001b[2Jtax rate?", status: "Blocked" });

  const lines = (await run()).stdout.split("\n");
  expect(lines).toEqual([
    "1 today.",
    "",
    "Today",
    expect.stringMatching(/^\w{10} {2}Shop: #1 Which tax rate\?$/),
    expect.stringMatching(/^ {12}Blocked for \d+ \w+ · http:.*\/boards\/shop\/tickets\/1$/),
  ]);
  const id = lines[3].slice(0, 10);
  expect(await run("dismiss", "0000000000")).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("no item") });
  expect((await run("snooze", id, "--for", "3d")).stdout).toBe("#1 Which tax rate?: snoozed, back in 3 days");
  expect((await run()).stdout).toMatch(/^Nothing new\.\n\n1 marked item left out/);
  await run("unmark", id);
  expect(JSON.parse((await run("--json")).stdout).items).toMatchObject([{ id, mark: null }]);

  expect((await run("daily", "--at", "7:30", "--channel", "phone", "--time-zone", "Asia/Tokyo")).stdout).toBe(
    "The briefing of owner goes to Phone every day at 07:30 (Asia/Tokyo).",
  );
  expect((await run("daily", "--off")).stdout).toBe("No daily briefing is sent.");
});
