import { applyD1Migrations } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { beforeEach, vi } from "vitest";

await applyD1Migrations(env.DB, env.TEST_MIGRATIONS);

// The Worker and its objects share the tests' isolate, and so this clock. It stands years ahead of the real one, so no
// alarm fires unless a test fires it: every test also shows that nothing depends on an alarm being on time.
vi.useFakeTimers({ toFake: ["Date"] });
beforeEach(() => {
  vi.setSystemTime("2041-03-04T09:00:00Z");
});
