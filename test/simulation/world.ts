/** The production objects, wired as `wrangler.toml` wires them, to a simulated platform and a simulated outside. */
import { join } from "node:path";
import { Alerts } from "../../durable-objects/alerts/object.ts";
import { Board } from "../../durable-objects/board/object.ts";
import { Monitors } from "../../durable-objects/monitors/object.ts";
import { allAddresses } from "../../durable-objects/runtime/address.ts";
import type { Bindings } from "../../durable-objects/runtime/bindings.ts";
import { dispatch } from "../../durable-objects/runtime/dispatch.ts";
import { Workspace } from "../../durable-objects/workspace/object.ts";
import type { Actor } from "../../protocol/actors.ts";
import { type OperationName, operations, type StoredReply } from "../../protocol/operations.ts";
import type { Result } from "../../protocol/refusal.ts";
import { SECOND } from "../../protocol/time.ts";
import { Witness } from "./judges/witness.ts";
import { createChannels, PAGER, STANDBY } from "./outside/channels.ts";
import { createGitHub, GITHUB } from "./outside/github.ts";
import { Repository } from "./outside/repository.ts";
import { openD1 } from "./platform/d1.ts";
import { Fate } from "./platform/fate.ts";
import { replaceGlobals } from "./platform/globals.ts";
import { Host, type Hosted } from "./platform/host.ts";
import { isUnreachable, Network } from "./platform/network.ts";

export type World = ReturnType<typeof createWorld>;

/** Each board is named for its forge. */
export const slugs = ["git", "github"];
export const siteOf = (slug: string) => `${slug}-site.example.com`;

export const owner: Actor = {
  ...{ kind: "person", name: "owner", role: "admin", credentialId: "owner" },
  origin: "https://signalbox.example.com",
};

const classes = { board: Board, monitors: Monitors, alerts: Alerts, workspace: Workspace };
const TRIES = 4;

export function createWorld(seed: number, root: string) {
  const fate = new Fate(seed);
  const network = new Network(fate);
  const d1 = openD1(network, join(root, "migrations/directory"));
  const hosts = Object.fromEntries(
    allAddresses(slugs).map((address) => [address, new Host(fate, (state) => construct(address, state))]),
  );
  const witness = new Witness(fate, hosts);

  function construct(address: string, state: object): Hosted {
    const object = new classes[address.split("/")[0]](state, env);
    witness.attend(address, object);
    return object;
  }

  function stub(address: string) {
    const send = (method: Parameters<Host["enter"]>[0]) => network.request(address, () => hosts[address].enter(method));
    return {
      sweep: () => send((object) => object.sweep()),
      call: (...request: Parameters<Hosted["call"]>) => send((object) => object.call(...request)),
    };
  }
  const env = {
    DB: d1.binding,
    BOARD: { getByName: (slug: string) => stub(`board/${slug}`) },
    MONITORS: { getByName: (slug: string) => stub(`monitors/${slug}`) },
    ALERTS: { getByName: stub },
    WORKSPACE: { getByName: stub },
    SIGNALBOX_ADMIN_TOKEN: "a-made-up-secret",
  } as unknown as Bindings;

  const repositories = Object.fromEntries(
    slugs.map((slug) => [slug, new Repository(fate, (commit) => witness.boards[slug].merges.seeMerge(commit))]),
  );
  const channels = createChannels(fate);
  const github = createGitHub(fate, repositories.github);

  async function serve(url: URL, init: RequestInit, sentAt: number): Promise<Response> {
    if (url.host === GITHUB) return github(url, init);
    if ([PAGER, STANDBY].includes(url.host)) return channels.receive(url.host, JSON.parse(String(init.body)), sentAt);
    const slug = slugs.find((each) => siteOf(each) === url.host);
    fate.require(slug, "the product asks only for addresses that it was given", url.href);
    return new Response(null, { status: repositories[String(slug)].isSiteUp ? 200 : 500 });
  }
  replaceGlobals(fate, (address, init) => {
    const [url, sentAt] = [new URL(address), fate.clock.now];
    return network.request(url.host, () => serve(url, init, sentAt), init.signal);
  });

  /** As a client asks: again under the same key while no answer comes. Undefined if it is refused, or gives up. */
  async function ask<Name extends OperationName>(name: Name, fields: object, actor = owner) {
    const input = operations[name].input.parse(fields);
    const key = fate.dice.hex(16);
    for (let tries = 1; tries <= TRIES; tries++) {
      try {
        const result = (await dispatch(env, name, input, actor, { key, digest: key })) as Result<StoredReply<Name>>;
        return result.ok ? result.value : undefined;
      } catch (error) {
        if (!isUnreachable(error)) throw error;
        await fate.clock.sleep(tries * SECOND);
      }
    }
  }

  return {
    ...{ fate, network, hosts, env, witness, repositories, channels, ask },
    directory: d1.sqlite,
    board: (slug: string) => hosts[`board/${slug}`].sqlite,
    areRunnersAway: false,
  };
}
