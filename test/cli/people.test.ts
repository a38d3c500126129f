import { expect, onTestFinished } from "vitest";
import { startControlPlane } from "../support/control-plane.ts";
import { test } from "./command.ts";

test("people are invited, listed and removed", async ({ machine }) => {
  const plane = await startControlPlane();
  onTestFinished(plane.stop);
  const people = (...args: string[]) => machine.signalbox(["people", ...args, "--data", plane.dataFolder]);
  const accept = (link: string) => plane.api.signIn({ code: new URL(link).hash.slice(1) });
  for (const name of ["Shop", "Docs", "Payroll"]) await plane.api.createBoard({ name });

  expect(await people("invite", "designer", "--board", "shp")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('There is no board "shp"'),
  });
  const first = await people("invite", "Designer", "--role", "viewer", "--board", "Shop", "--board", "docs");
  expect((await people("list")).stdout).toMatch(/designer +viewer +invited +docs, shop/);
  const second = await people("invite", "designer", "--resend");
  await expect(accept(first.stdout)).rejects.toThrow("replaced");
  expect(await accept(second.stdout)).toMatchObject({ name: "designer", role: "viewer", boards: ["docs", "shop"] });

  await plane.api.createInvitation({ name: "tester", role: "editor" });
  expect((await people("remove", "tester")).stdout).toContain("Revoked the invitation");
  expect((await people("remove", "designer")).stdout).toContain("Removed designer");

  const manager = await plane.follow(await plane.api.createInvitation({ name: "manager", role: "admin" }));
  const script = await manager.createToken({ name: "Reports", role: "viewer" });
  const runner = await manager.createToken({ name: "Laptop", role: "runner", board: "shop" });
  expect((await people("remove", "manager")).stdout.split("\n").slice(1)).toEqual([
    `Revoked their viewer token ${script.id} (Reports).`,
    expect.stringMatching(`runner token ${runner.id} .* still works.* token rotate`),
  ]);
  expect((await machine.signalbox(["token", "list", "--data", plane.dataFolder])).stdout).toContain("former admin");
  expect(JSON.parse((await people("list", "--json")).stdout)).toMatchObject({
    items: [{ name: "owner" }],
    invitations: [],
  });
});
