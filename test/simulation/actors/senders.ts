/** The programs that report to Signalbox, and the cron trigger. */
import { type Actor, signalbox } from "../../../protocol/actors.ts";
import { MINUTE, SECOND } from "../../../protocol/time.ts";
import { sweep } from "../../../worker/sweep.ts";
import { isUnreachable } from "../platform/network.ts";
import { slugs, type World } from "../world.ts";
import { HEARTBEAT_SECONDS, type Project } from "./set-up.ts";

const script: Actor = { kind: "system", name: "script", role: "ingest", credentialId: "script" };

/** Some problems are reported once and never again, and a few come and go. */
export async function playAlertSender({ fate, ask }: World): Promise<void> {
  const { dice } = fate;
  for (let number = 1; !fate.isCalm; number++) {
    const comesAndGoes = dice.chance(0.6);
    const key = comesAndGoes ? dice.pick(["disk", "queue"]) : `once-${number}`;
    const about = { board: dice.pick([undefined, ...slugs]), severity: dice.pick(["critical", "critical", "warning"]) };
    await ask(
      "raiseAlert",
      { key, title: `Trouble with ${key}`, ...about, resolved: comesAndGoes && dice.chance(0.4) },
      script,
    );
    await fate.pause(0, 2 * MINUTE);
  }
}

/** It stops for good when the faults do, so every run ends with a silence that somebody must hear of. */
export async function playCronJob({ fate, ask }: World, { slug, heartbeat }: Project): Promise<void> {
  const address = heartbeat.pingUrl.split("/").at(-1);
  while (!fate.isCalm) {
    const result = fate.strikes("heartbeat that fails", 0.25) ? "down" : "up";
    await ask("ping", { slug, address, create: false, result, status: null, rid: null, body: "" }, signalbox);
    await fate.pause(0, HEARTBEAT_SECONDS * SECOND);
  }
}

export async function playCronTrigger({ fate, env }: World): Promise<never> {
  for (;;) {
    await fate.clock.sleep(15 * MINUTE);
    await sweep(env).catch((error) => {
      if (!isUnreachable(error)) throw error;
    });
  }
}
