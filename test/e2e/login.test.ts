import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect } from "vitest";
import { bin, test } from "../cli/command.ts";
import { button, desktop, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { claudePath } from "../support/claude.ts";
import { inspectScreen } from "../support/screen.ts";
import { say, useTool } from "../support/scripted-model.ts";

describe.skipIf(noBrowser)("a terminal's login", () => {
  const dashboard = useDashboard();

  test("is denied, then approved in a browser, runs the boards by chat, and ends at logout", async ({ machine }) => {
    const { url, api, apiFor } = dashboard.plane;
    const slug = await dashboard.newBoard();
    const page = await dashboard.visit("/", { role: "editor" });

    async function startLogin(...flags: string[]) {
      const login = machine.signalbox(["login", `${url}/boards`, ...flags]);
      await page.goto(await login.printed(/ {2}(http\S+)\n/));
      await button(page, "Approve").waitFor();
      return { login, code: await login.printed(/code (\S+)\n/) };
    }

    const unwanted = await startLogin("--device", "<b>Stranger</b>");
    await page.getByText("<b>Stranger</b>").waitFor();
    await button(page, "Deny").click();
    expect(await unwanted.login).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("denied") });

    const { login, code } = await startLogin();
    await page.getByLabel("The code in your terminal").fill("BBBB-BBBB");
    await button(page, "Approve").click();
    await page.getByRole("alert").getByText("not the code").waitFor();
    for (const [colorScheme, { viewport }] of [
      ["light", phone],
      ["dark", desktop],
    ] as const) {
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      await inspectScreen(page, `login-${colorScheme}`);
    }
    await page.getByLabel("The code in your terminal").fill(code.toLowerCase());
    await button(page, "Approve").click();
    await page.getByText("Go back to your terminal").waitFor();
    expect(await login).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining("as editor (editor on every board)"),
    });
    expect((await stat(join(machine.home, ".signalbox/logins/logins.json"))).mode & 0o777).toBe(0o600);
    expect((await machine.signalbox(["ticket", "create", "By hand"])).exitCode).toBe(0);

    const guide = await readFile(join(import.meta.dirname, "../../docs/chat.md"), "utf8");
    const line = /^claude mcp add .*?[^\\]$/ms.exec(guide)[0].replace("https://signalbox.example.com", url);
    const shell = {
      cwd: machine.folder,
      env: { ...machine.env, BIN: bin, CLAUDE: claudePath },
      extendEnv: false,
      input: "",
    };
    await execa("sh", ["-ec", `signalbox() { node "$BIN" "$@"; }\nclaude() { "$CLAUDE" "$@"; }\n${line}`], shell);
    machine.model.script("File it", [
      useTool("mcp__signalbox__create_ticket", { slug, title: "By chat" }),
      say("Filed."),
    ]);
    await execa(claudePath, ["-p", "File it", "--allowedTools", "mcp__signalbox"], shell);
    expect((await api.listTickets({ slug })).items).toMatchObject([
      { title: "By hand", createdBy: { name: "editor" } },
      { title: "By chat", createdBy: { name: "editor" } },
    ]);

    expect((await api.listDevices({ person: "editor" })).items).toContainEqual(
      expect.objectContaining({ name: expect.stringMatching(/^Terminal on /) }),
    );
    const token = (await machine.signalbox(["whoami", "--token"])).stdout;
    expect((await machine.signalbox(["logout"])).stdout).toBe(`Logged out of ${url}.`);
    await expect(apiFor(token).getMe({})).rejects.toThrow("revoked");
    expect(await machine.signalbox(["whoami"])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("signalbox login"),
    });
  });
});
