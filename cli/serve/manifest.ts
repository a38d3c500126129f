export interface Migration {
  name: string;
  statements: string[];
}

/** `dist/worker/manifest.json`: what the build read from wrangler.toml. Paths are relative to its folder. */
export interface Manifest {
  name: string;
  compatibilityDate: string;
  compatibilityFlags: string[];
  mainModule: string;
  modules: { path: string; type: "esm" | "text" }[];
  vars: Record<string, unknown>;
  durableObjects: { binding: string; className: string }[];
  databases: { binding: string; id: string; migrations: Migration[] }[];
  assets: {
    directory: string;
    binding?: string;
    notFoundHandling?: "single-page-application" | "404-page" | "none";
    runWorkerFirst?: string[] | boolean;
  };
  crons: string[];
  /** wrangler.toml itself, from which `deploy` makes the configuration that it hands to wrangler. */
  wranglerConfig: Record<string, unknown>;
}
