import type { AlertSettings } from "../../../protocol/alert-rules.ts";
import { change } from "../../api/queries.ts";
import { useMe } from "../../shell/me.ts";
import { ConfirmButton, DialogButton } from "../../ui/Dialog.tsx";
import { Input } from "../../ui/Field.tsx";
import { Form } from "../../ui/Form.tsx";
import { Lamp, type Signal } from "../../ui/Lamp.tsx";
import { SectionHead } from "../../ui/Sections.tsx";
import { Time } from "../../ui/Time.tsx";

type Watch = AlertSettings["deadMan"];

const save = (deadManUrl: string | null) => change("updateAlertSettings", { deadManUrl });

function signalOf(deadMan: Watch): Signal {
  if (!deadMan) return { aspect: "dark", word: "Not set" };
  if (deadMan.lastError) return { aspect: "stop", word: "Failing" };
  return deadMan.lastPingAt ? { aspect: "clear", word: "Pinged" } : { aspect: "caution", word: "Not pinged yet" };
}

export function DeadMan({ deadMan }: { deadMan: Watch }) {
  return (
    <section className="stack" aria-label="Dead-man URL">
      <SectionHead title="Dead-man URL">
        Signalbox cannot report its own outage. An outside service can, when the pings stop.
      </SectionHead>
      <div className="panel padded row">
        <div className="grow dead-man">
          <div className="row">
            {deadMan && <strong>{deadMan.host}</strong>}
            <Lamp {...signalOf(deadMan)} />
            {deadMan?.lastPingAt && (
              <span className="soft small">
                last ping <Time at={deadMan.lastPingAt} />
              </span>
            )}
          </div>
          {deadMan?.lastError && <p className="field-error small">{deadMan.lastError}</p>}
        </div>
        {useMe().isAdmin && <Controls deadMan={deadMan} />}
      </div>
    </section>
  );
}

function Controls({ deadMan }: { deadMan: Watch }) {
  return (
    <>
      <DialogButton title="Dead-man URL" button={{ children: deadMan ? "Replace URL" : "Set URL" }}>
        {(close) => (
          <Form submit="Save URL" onCancel={close} onSubmit={(fields) => save(fields.text("deadManUrl")).then(close)}>
            <Input
              name="deadManUrl"
              label="Ping URL"
              hint="Of a heartbeat at a service such as Healthchecks.io, with a period of 15 minutes and a grace of 20. It is not shown again."
              inputMode="url"
              required
              autoFocus
            />
          </Form>
        )}
      </DialogButton>
      {deadMan && (
        <ConfirmButton
          button={{ look: "danger", children: "Remove" }}
          question="Remove the dead-man URL?"
          consequence={`The pings stop, so ${deadMan.host} will report an outage unless you pause it there.`}
          verb="Remove"
          action={() => save(null)}
        />
      )}
    </>
  );
}
