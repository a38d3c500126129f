import { availableParallelism } from "node:os";
import { cloudflareTest, readD1Migrations } from "@cloudflare/vitest-plugin";
import { defineConfig } from "vitest/config";

const inWorkerd = ["test/worker/**/*.test.ts", "test/durable-objects/**/*.test.ts"];
/** What `npm test` leaves to `npm run test:e2e`: the browser, the built command, issues at GitHub's pace, and most runs of the real `claude`. */
const endToEnd = [
  "test/{e2e,cli}/**/*.test.ts",
  "test/forges/github-issues.test.ts",
  "test/simulation/mutations.test.ts",
  "test/runner/{alerts,classify,crew,faults,improver,kittyclaw,lessons,limits,outcomes,papers,publishing,review,safety,steering}.test.ts",
];
/** Every file in workerd loads the Worker afresh, and these are hundreds of modules unless they are bundled first. */
const prebundled = [
  ...["", "/sqlite-core", "/d1", "/durable-sqlite", "/durable-sqlite/migrator"].map((path) => `drizzle-orm${path}`),
  ...["zod", "jose", "octokit", "postal-mime", "html-to-text", "@modelcontextprotocol/server"],
];
const patience = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    // Most tests wait for a process or a browser, so more of them than cores keep a small machine busy.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    projects: [
      {
        plugins: [
          cloudflareTest(async () => ({
            wrangler: { configPath: "./wrangler.toml" },
            remoteBindings: false,
            miniflare: {
              bindings: {
                SIGNALBOX_ADMIN_TOKEN: "an-admin-secret-for-tests",
                TEST_MIGRATIONS: await readD1Migrations("migrations/directory"),
              },
            },
          })),
        ],
        test: {
          name: "workerd",
          include: inWorkerd,
          deps: { optimizer: { ssr: { enabled: true, include: prebundled } } },
          setupFiles: ["test/support/workerd-setup.ts"],
          testTimeout: 60_000,
        },
      },
      { test: { name: "node", include: ["test/**/*.test.ts"], exclude: [...inWorkerd, ...endToEnd], ...patience } },
      { test: { name: "e2e", include: endToEnd, ...patience } },
    ],
  },
});
