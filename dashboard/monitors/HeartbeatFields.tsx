import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Heartbeat } from "../../protocol/monitors.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { DAY, HOUR, SECOND } from "../../protocol/time.ts";
import { explain } from "../api/errors.ts";
import { read } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { Input, type Options, Select } from "../ui/Field.tsx";
import type { Fields } from "../ui/Form.tsx";
import { readSpan, Span } from "../ui/Span.tsx";
import { useSettled } from "../ui/settled.ts";
import { deviceTimeZone, TimeZoneInput } from "../ui/TimeZoneInput.tsx";
import { clockTime } from "./describe.ts";

const timings: Options = [
  ["period", "At an interval"],
  ["cron", "On a cron schedule"],
];

export function readHeartbeat(fields: Fields) {
  return {
    ...(fields.text("timing") === "cron"
      ? { periodSeconds: null, cron: fields.text("cron"), timeZone: fields.text("timeZone") }
      : { periodSeconds: readSpan(fields, "periodSeconds"), cron: null }),
    graceSeconds: readSpan(fields, "graceSeconds"),
    pingSlug: fields.text("pingSlug") || undefined,
    uuid: fields.text("uuid") || undefined,
  };
}

export function HeartbeatFields({ heartbeat }: { heartbeat?: Heartbeat }) {
  const [timing, setTiming] = useState(heartbeat?.cron ? "cron" : "period");
  return (
    <>
      <div className="field-grid">
        <Select
          name="timing"
          label="The job runs"
          options={timings}
          value={timing}
          onChange={({ target }) => setTiming(target.value)}
        />
        {timing === "period" && (
          <Span name="periodSeconds" label="Every" seconds={heartbeat?.periodSeconds ?? DAY / SECOND} />
        )}
      </div>
      {timing === "cron" && <CronFields heartbeat={heartbeat} />}
      <div className="field-grid">
        <div className="stack tight">
          <Span name="graceSeconds" label="Grace" seconds={heartbeat?.graceSeconds ?? HOUR / SECOND} />
          <p className="soft small">How late a ping may be, and how long a run may take after it starts.</p>
        </div>
        <Input
          name="pingSlug"
          label="Slug"
          defaultValue={heartbeat?.pingSlug}
          hint="Its name under the ping key. Left empty, it is made from the name."
        />
      </div>
      {!heartbeat && (
        <Input
          name="uuid"
          label="Healthchecks UUID"
          hint="Optional. Give the one that your scripts ping, and they need only a new host."
        />
      )}
    </>
  );
}

function CronFields({ heartbeat }: { heartbeat?: Heartbeat }) {
  const [cron, setCron] = useState(heartbeat?.cron ?? "0 3 * * *");
  const [timeZone, setTimeZone] = useState(heartbeat?.cron ? heartbeat.timeZone : deviceTimeZone());
  return (
    <>
      <div className="field-grid">
        <Input name="cron" label="Cron" value={cron} onChange={({ target }) => setCron(target.value)} required />
        <TimeZoneInput name="timeZone" value={timeZone} onChange={({ target }) => setTimeZone(target.value)} />
      </div>
      <NextTimes cron={useSettled(cron.trim())} timeZone={useSettled(timeZone.trim())} />
    </>
  );
}

function NextTimes({ cron, timeZone }: { cron: string; timeZone: string }) {
  const { data, error } = useQuery(read("previewSchedule", { slug: useBoard().slug, cron, timeZone }));
  const complaint = error instanceof Refusal && error.problem.errors?.[0]?.message;
  const times = data?.nextTimes.slice(0, 3).map((at) => clockTime(at, timeZone));
  return (
    <p className="next-times small" role="status">
      {error ? (
        <span className="field-error">{complaint || explain(error)}</span>
      ) : (
        times && `Next: ${times.join(" · ")}`
      )}
    </p>
  );
}
