// STORE=board npx drizzle-kit generate --name what-changed
import { defineConfig } from "drizzle-kit";

const store = process.env.STORE ?? "directory";
const common = { dialect: "sqlite", casing: "snake_case", out: `migrations/${store}` } as const;

export default store === "directory"
  ? defineConfig({ ...common, schema: "directory/schema.ts" })
  : defineConfig({ ...common, driver: "durable-sqlite", schema: `durable-objects/{runtime,${store}}/**/schema.ts` });
