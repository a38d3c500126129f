import { createECDH, randomBytes } from "node:crypto";
import { describe, expect, test } from "vitest";
import { button, eventually, noBrowser, phone, useDashboard } from "../support/browser.ts";

const allowed = { ...phone, permissions: ["notifications"] };

describe.skipIf(noBrowser)("the installable app", () => {
  const dashboard = useDashboard({ wholeBrowser: true });

  test("Chromium finds nothing in the way of installing it, and every icon is a picture", async () => {
    const page = await dashboard.visit("/", phone);
    const devTools = await page.context().newCDPSession(page);
    const { errors, data } = await devTools.send("Page.getAppManifest");
    const { installabilityErrors } = await devTools.send("Page.getInstallabilityErrors");
    expect([...errors, ...installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")]).toEqual([]);

    const forIos = await page.locator("link[rel=apple-touch-icon]").getAttribute("href");
    for (const path of [forIos, ...JSON.parse(data).icons.map(({ src }) => src)]) {
      expect((await fetch(dashboard.plane.url + path)).headers.get("Content-Type")).toBe("image/png");
    }
  });

  test("every push shows a notification, and a tap on one opens what it is about", async () => {
    const page = await dashboard.visit("/", allowed);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    const devTools = await page.context().newCDPSession(page);
    const registered = new Promise((resolve) =>
      devTools.on("ServiceWorker.workerRegistrationUpdated", ({ registrations: [first] }) => first && resolve(first)),
    );
    await devTools.send("ServiceWorker.enable");
    const target = { origin: dashboard.plane.url, registrationId: (await registered).registrationId };
    const [worker] = page.context().serviceWorkers();
    // Listing notifications while one is on its way to the screen makes Chromium forget it.
    await worker.evaluate(() => {
      const show = registration.showNotification.bind(registration);
      self.shown = 0;
      registration.showNotification = (...args) => show(...args).then(() => self.shown++);
    });

    const url = `${dashboard.plane.url}/workspace/people`;
    const push = { title: "Shop is down", body: "It answered 503", url, tag: "alert-1", severity: "critical" };
    for (const data of [JSON.stringify(push), "not JSON"]) {
      await devTools.send("ServiceWorker.deliverPushMessage", { ...target, data });
    }
    await eventually(() => worker.evaluate(() => self.shown)).toBe(2);
    const shown = await worker.evaluate(async () =>
      (await registration.getNotifications()).map(({ title, body }) => `${title}: ${body}`),
    );
    expect(shown.sort()).toEqual(["Shop is down: It answered 503", "Signalbox: not JSON"]);

    await worker.evaluate(async () => {
      const [notification] = await registration.getNotifications({ tag: "alert-1" });
      dispatchEvent(new NotificationEvent("notificationclick", { notification }));
    });
    await page.waitForURL(url);
  });

  test("Notify this device makes one channel, and offers itself again once that is removed", async () => {
    const { api, url } = dashboard.plane;
    const page = await dashboard.visit("/alerts", allowed);
    const keys = {
      p256dh: createECDH("prime256v1").generateKeys("base64url"),
      auth: randomBytes(16).toString("base64url"),
    };
    // A real subscription would come from the browser maker's push service.
    await page.addInitScript(
      ({ endpoint, keys }) => {
        const current = () =>
          localStorage.serverKey && {
            endpoint,
            options: { applicationServerKey: Uint8Array.fromBase64(localStorage.serverKey, { alphabet: "base64url" }) },
            toJSON: () => ({ keys }),
          };
        PushManager.prototype.getSubscription = async () => current() ?? null;
        PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
          if (!navigator.userActivation.isActive) throw new Error("Not inside a tap");
          localStorage.serverKey = applicationServerKey;
          return current();
        };
      },
      { endpoint: `${url.replace("http:", "https:")}/push`, keys },
    );
    await page.goto("/");
    await button(page, "Notify this device").tap();
    await page.getByText("This device is notified").waitFor();
    await page.reload();
    await page.getByText("This device is notified").waitFor();

    const { items } = await api.listChannels({});
    expect(items).toMatchObject([{ type: "web-push", name: expect.stringContaining("owner's") }]);
    await api.deleteChannel({ id: items[0].id });
    await page.reload();
    await button(page, "Notify this device").waitFor();
  });

  test("Safari on an iPhone is told to add the app to the Home Screen", async () => {
    const page = await dashboard.visit("/alerts", phone);
    await page.addInitScript(() => {
      navigator.standalone = false;
      delete window.PushManager;
    });
    await page.goto("/");
    await page.getByText("tap Share, then Add to Home Screen").waitFor();
  });

  test("behind a public address, Pair a phone shows a QR code and a link that signs another browser in", async () => {
    const page = await dashboard.visit("/");
    await dashboard.plane.restart(undefined, "https://signalbox.example");
    await page.reload();
    await button(page, "Pair a phone").click();
    await page.getByRole("img", { name: "QR code" }).waitFor();
    const link = await page.getByRole("dialog").locator(".command code").innerText();
    expect(link).toMatch(/^https:\/\/signalbox\.example\/sign-in#/);

    const app = await dashboard.newPage(phone);
    await app.goto("/");
    await app.getByLabel("Sign-in link").fill(link);
    await button(app, "Sign in").tap();
    await app.getByRole("region", { name: "Headline" }).waitFor();
  });
});
