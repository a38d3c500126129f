import { HOUR } from "../../protocol/time.ts";
import { Time } from "../ui/Time.tsx";

/** It is kept to the hour, so minutes would claim more than is known. */
export function LastUse({ at }: { at: string | null }) {
  if (at === null) return "never used";
  if (Date.now() - Date.parse(at) < HOUR) return "used in the last hour";
  return (
    <>
      last used <Time at={at} />
    </>
  );
}
