import type { Clone } from "../git/clone.ts";
import type { Environment } from "../host/environment.ts";

/** What this machine offers to a job. */
export interface Host {
  /** The control plane. */
  url: string;
  slug: string;
  clone: Clone;
  claudePath: string;
  env: Environment;
  sandboxed: boolean;
  hiddenPaths: string[];
}
