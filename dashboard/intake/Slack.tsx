import "../ui/guide.css";
import { useQuery } from "@tanstack/react-query";
import type { SlackConnection } from "../../protocol/slack.ts";
import { SECOND } from "../../protocol/time.ts";
import { change, read, SLOW_POLL_MS } from "../api/queries.ts";
import { ActionButton } from "../ui/Button.tsx";
import { Command } from "../ui/Command.tsx";
import { ConfirmButton, DialogButton } from "../ui/Dialog.tsx";
import { Input } from "../ui/Field.tsx";
import { Fold } from "../ui/Fold.tsx";
import { type Fields, Form } from "../ui/Form.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Pending } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { TrafficFacts } from "../ui/TrafficFacts.tsx";

export function Slack() {
  const query = useQuery({
    ...read("getSlack", {}),
    refetchInterval: ({ state }) => (state.data?.connection?.test === null ? SECOND : SLOW_POLL_MS),
  });
  if (!query.data) return <Pending query={query} />;

  const { manifest, connection, traffic } = query.data;
  return (
    <>
      <SectionHead title="Slack">
        <code>/signalbox</code> and mentions make tickets and comments, and the thread hears what came of them.
      </SectionHead>
      <section className="panel padded stack" aria-label="Connection">
        {connection ? <Connection {...connection} /> : <Setup manifest={JSON.stringify(manifest)} />}
      </section>
      <section className="panel padded stack" aria-label="Deliveries">
        <TrafficFacts traffic={traffic} />
        {connection && (
          <Fold summary="What is left to do in Slack" startOpen={!traffic.lastDelivery}>
            <LastSteps />
          </Fold>
        )}
      </section>
      {connection && <Summaries {...connection} />}
    </>
  );
}

function Setup({ manifest }: { manifest: string }) {
  const newApp = `https://api.slack.com/apps?new_app=1&manifest_json=${encodeURIComponent(manifest)}`;
  return (
    <>
      {!manifest.includes('"url":"https:') && (
        <Notice aspect="caution" title="Slack cannot reach this address.">
          Deploy Signalbox, or serve it behind a tunnel with <code>--public-url</code>.
        </Notice>
      )}
      <ol className="guide">
        <li>
          <a href={newApp} target="_blank" rel="noreferrer">
            Make the app in Slack
          </a>
          , with its manifest filled in, and install it in your workspace.
          <Fold summary="The manifest">
            <Command text={manifest} />
          </Fold>
        </li>
        <li>Paste its two secrets here. They are never shown again.</li>
      </ol>
      <SecretsForm />
    </>
  );
}

function SecretsForm({ close }: { close?: () => void }) {
  async function connect(fields: Fields) {
    await change("connectSlack", { signingSecret: fields.text("signingSecret"), botToken: fields.text("botToken") });
    close?.();
  }
  return (
    <Form submit="Connect and test" onSubmit={connect} onCancel={close}>
      <div className="field-grid">
        <Input name="signingSecret" label="Signing secret" type="password" hint="Under Basic Information." required />
        <Input name="botToken" label="Bot token" type="password" hint="Under OAuth & Permissions." required />
      </div>
    </Form>
  );
}

function Connection({ test }: SlackConnection) {
  const aspect = test?.passed ? "clear" : "stop";
  return (
    <>
      <div role="status">
        <Notice aspect={test ? aspect : "moving"} title={test?.what ?? "Testing the bot token"} />
      </div>
      <div className="form-actions">
        <ActionButton action={() => change("testSlack", {})}>Test again</ActionButton>
        <DialogButton title="Replace the secrets" button={{ children: "Replace secrets" }} wide>
          {(close) => <SecretsForm close={close} />}
        </DialogButton>
        <ConfirmButton
          button={{ look: "danger", children: "Disconnect" }}
          question="Disconnect Slack?"
          consequence="The secrets are forgotten. Commands and mentions are refused, and nothing more is posted."
          verb="Disconnect"
          action={() => change("disconnectSlack", {})}
        />
      </div>
    </>
  );
}

function LastSteps() {
  return (
    <ol className="guide">
      <li>
        Under the app's Event Subscriptions, press Retry beside the request URL. If it is not verified, the signing
        secret is wrong.
      </li>
      <li>Invite the app to the channels where it will be mentioned.</li>
      <li>
        List senders and channels by their IDs in a board's Settings, under Messages. <code>/signalbox help</code> tells
        each person theirs.
      </li>
    </ol>
  );
}

function Summaries({ summaryChannels }: SlackConnection) {
  const save = (fields: Fields) => change("updateSlack", { summaryChannels: fields.list("summaryChannels", /[\s,]+/) });
  return (
    <section className="panel padded stack" aria-label="Agents' summaries">
      <SectionHead title="Agents' summaries">
        An outcome is one fixed sentence and a link. In these channels the agent's own words are added, and no person
        reads them first.
      </SectionHead>
      <Form submit="Save" done="Saved" onSubmit={save}>
        <Input
          name="summaryChannels"
          label="Channel IDs"
          placeholder="C012AB3CD, C045EF6GH"
          hint="Leave out any channel that guests or other organisations can read."
          defaultValue={summaryChannels.join(", ")}
        />
      </Form>
    </section>
  );
}
