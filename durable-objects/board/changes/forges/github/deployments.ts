import { webUrl } from "../../../../../protocol/fields.ts";
import type { GitHub } from "./client.ts";

const NEWEST_DEPLOYMENTS = 5;

/** The address of the commit's newest deployment that has succeeded and has one. */
export async function findDeployment(github: GitHub, sha: string): Promise<string | null> {
  const ids = await github.read(
    `deployments of ${sha}`,
    (params) => github.rest.repos.listDeployments({ ...params, sha, per_page: NEWEST_DEPLOYMENTS }),
    (deployments) => deployments.map(({ id }) => Number(id)),
  );
  for (const id of ids) {
    const url = await github.read(
      `deployment ${id}`,
      (params) => github.rest.repos.listDeploymentStatuses({ ...params, deployment_id: id, per_page: 1 }),
      ([newest]) => (newest?.state === "success" && webUrl.safeParse(newest.environment_url).data) || null,
    );
    if (url) return url;
  }
  return null;
}
