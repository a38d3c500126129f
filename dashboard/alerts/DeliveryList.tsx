import type { Delivery } from "../../protocol/channels.ts";
import { plural } from "../../protocol/words.ts";
import { Lamp } from "../ui/Lamp.tsx";
import { Time } from "../ui/Time.tsx";
import { deliverySignals } from "./signals.ts";

export function DeliveryList({ deliveries }: { deliveries: Delivery[] }) {
  return (
    <ol className="panel rows log">
      {deliveries.map(({ id, state, channelName, title, attempts, lastError, createdAt, endedAt }) => {
        const error = state !== "sent" && lastError;
        return (
          <li key={id}>
            <Lamp
              {...(state === "pending" && error ? { aspect: "caution", word: "Retrying" } : deliverySignals[state])}
            />
            <div>
              <strong>{channelName}</strong> <span className="soft">{title}</span>
              {error && <p className="field-error small">{error}</p>}
            </div>
            <span className="soft small">
              {attempts > 1 && `${plural(attempts, "attempt")} · `}
              <Time at={endedAt ?? createdAt} />
            </span>
          </li>
        );
      })}
    </ol>
  );
}
