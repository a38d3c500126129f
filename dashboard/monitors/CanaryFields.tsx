import type { Canary } from "../../protocol/monitors.ts";
import { useMe } from "../shell/me.ts";
import { Check } from "../ui/Check.tsx";
import { Input, TextArea } from "../ui/Field.tsx";
import type { Fields } from "../ui/Form.tsx";
import { readSpan, Span } from "../ui/Span.tsx";
import { readHeaderCheck, readJsonCheck, readStatus, writeHeaderCheck, writeJsonCheck } from "./checks.ts";

export function readCanary(fields: Fields) {
  return {
    // A form leaves out a disabled field, and so an editor's change leaves the URL alone.
    url: fields.text("url") || undefined,
    intervalSeconds: readSpan(fields, "intervalSeconds"),
    timeoutSeconds: fields.number("timeoutSeconds"),
    maxLatencyMs: fields.numberOrNull("maxLatencyMs"),
    expectedStatuses: fields.list("expectedStatuses", /[\s,]+/).map(readStatus),
    markers: fields.list("markers", /\n/),
    jsonChecks: fields.list("jsonChecks", /\n/).map(readJsonCheck),
    headerChecks: fields.list("headerChecks", /\n/).map(readHeaderCheck),
    showsRevision: fields.text("showsRevision") !== "",
    failuresToDown: fields.number("failuresToDown"),
    successesToUp: fields.number("successesToUp"),
  };
}

const count = { type: "number", min: 1, required: true };

export function CanaryFields({ canary }: { canary?: Canary }) {
  const { isAdmin } = useMe();
  return (
    <>
      <Input
        name="url"
        label="URL"
        inputMode="url"
        autoCapitalize="off"
        placeholder="https://example.com/health"
        defaultValue={canary?.url}
        disabled={!isAdmin}
        hint={isAdmin ? undefined : "Only an admin can change it."}
        required
      />
      <TextArea
        name="markers"
        label="The body contains"
        rows={1}
        defaultValue={canary?.markers.join("\n")}
        hint="One text to a line. A paused or parked host often answers 200, so name something that only the real page has."
      />
      <div className="field-grid">
        <TextArea
          name="jsonChecks"
          label="JSON checks"
          rows={1}
          defaultValue={canary?.jsonChecks.map(writeJsonCheck).join("\n")}
          hint="One to a line: db.ok = true, or a path that must exist."
        />
        <TextArea
          name="headerChecks"
          label="Header checks"
          rows={1}
          defaultValue={canary?.headerChecks.map(writeHeaderCheck).join("\n")}
          hint="One to a line: content-type: json, or only a name."
        />
      </div>
      <Check
        name="showsRevision"
        label="It shows the deployed commit"
        hint="Its headers or body hold the commit's hash, so the watch after a merge can tell when that is live."
        defaultChecked={canary?.showsRevision}
      />
      <div className="field-grid canary-limits">
        <Input
          name="expectedStatuses"
          label="Statuses"
          placeholder="Any 2xx"
          defaultValue={canary?.expectedStatuses.join(", ")}
        />
        <Input
          name="maxLatencyMs"
          label="Latency limit (ms)"
          type="number"
          min={1}
          placeholder="None"
          defaultValue={canary?.maxLatencyMs ?? ""}
        />
        <Input name="timeoutSeconds" label="Timeout (seconds)" {...count} defaultValue={canary?.timeoutSeconds ?? 10} />
        <Span name="intervalSeconds" label="Every" seconds={canary?.intervalSeconds ?? 300} />
        <Input
          name="failuresToDown"
          label="Failures to go down"
          {...count}
          defaultValue={canary?.failuresToDown ?? 3}
        />
        <Input name="successesToUp" label="Passes to recover" {...count} defaultValue={canary?.successesToUp ?? 2} />
      </div>
    </>
  );
}
