import type { Traffic } from "../../protocol/traffic.ts";
import { Facts } from "./Facts.tsx";
import { Time } from "./Time.tsx";

const show = (entry: Traffic["lastDelivery"]) =>
  entry && (
    <>
      <Time at={entry.at} />: {entry.what}
    </>
  );

export function TrafficFacts({ traffic }: { traffic: Traffic }) {
  const facts = { "Last delivery": show(traffic.lastDelivery), "Last error": show(traffic.lastError) };
  return <Facts className="stack" facts={facts} missing="None yet" />;
}
