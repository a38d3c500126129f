import { useState } from "react";
import type { Heartbeat } from "../../protocol/monitors.ts";
import { api } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { Command } from "../ui/Command.tsx";
import { DialogButton } from "../ui/Dialog.tsx";
import { Input } from "../ui/Field.tsx";
import { Form } from "../ui/Form.tsx";
import { SectionHead } from "../ui/Sections.tsx";

const curl = (url: string) => `curl -fsS -m 10 --retry 5 ${url}`;

export function HowToPing({ heartbeat: { pingUrl, pingSlug } }: { heartbeat: Heartbeat }) {
  if (!pingUrl) return null;
  return (
    <section className="group" aria-label="How to ping it">
      <h2>How to ping it</h2>
      <div className="panel padded stack">
        <p>Whoever has this URL can ping, so keep it secret:</p>
        <Command text={pingUrl} />
        <p>
          End the job with this. Add <code>/start</code> to the URL to time a run, or <code>/fail</code> or an exit
          status to report a failure:
        </p>
        <Command text={curl(pingUrl)} />
        <p>Or wrap the job, which reports its start, its exit status and the end of its output:</p>
        <Command text={`signalbox watch ${pingSlug} --ping-url ${pingUrl} -- ./your-job`} />
      </div>
    </section>
  );
}

export function PingKey() {
  const { slug } = useBoard();
  const { isAdmin } = useMe();
  const [url, setUrl] = useState<string>();
  const reveal = async () => setUrl((await api.preparePingKey({ slug })).url);
  const replace = async (pingKey?: string) => setUrl((await api.setPingKey({ slug, pingKey })).url);

  const replaceButton = isAdmin && (
    <DialogButton title="Replace the ping key" button={{ children: "Replace key" }}>
      {(close) => (
        <Form
          submit="Replace"
          look="danger"
          onCancel={close}
          onSubmit={(fields) => replace(fields.text("pingKey") || undefined).then(close)}
        >
          <p>Pings with the old key fail from now on. Each heartbeat's own URL keeps working.</p>
          <Input
            name="pingKey"
            label="New key"
            hint="The one from Healthchecks, if your scripts use it. Left empty, one is made."
          />
        </Form>
      )}
    </DialogButton>
  );
  return (
    <section className="panel padded stack" aria-label="Ping key">
      <SectionHead
        title="Ping key"
        action={url ? replaceButton : <ActionButton action={reveal}>Show key</ActionButton>}
      >
        One secret pings any of this board's heartbeats by its slug. With <code>?create=1</code>, the first ping makes
        the heartbeat.
      </SectionHead>
      {url && <Command text={curl(`'${url}/my-job?create=1'`)} />}
    </section>
  );
}
