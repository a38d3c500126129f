import "../ui/guide.css";
import { useQuery } from "@tanstack/react-query";
import type { EmailSettings } from "../../protocol/email.ts";
import { CLOUDFLARE_SERVER } from "../../protocol/intake-words.ts";
import { change, read, readAll, SLOW_POLL_MS } from "../api/queries.ts";
import { Check } from "../ui/Check.tsx";
import { Command } from "../ui/Command.tsx";
import { Input, Select } from "../ui/Field.tsx";
import { Fold } from "../ui/Fold.tsx";
import { type Fields, Form } from "../ui/Form.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Pending } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { TrafficFacts } from "../ui/TrafficFacts.tsx";
import { EmailKeys } from "./EmailKeys.tsx";

export function Email() {
  const query = useQuery({ ...read("getEmail", {}), refetchInterval: SLOW_POLL_MS });
  if (!query.data) return <Pending query={query} />;

  const { traffic, keys, trustCloudflare, relay } = query.data;
  return (
    <>
      <SectionHead title="Email">
        Mail from a verified sender on a board's list becomes a ticket. All other mail waits for a person.
      </SectionHead>
      {keys.length === 0 && !trustCloudflare && !relay && (
        <Notice aspect="caution" title="No sender can be verified yet.">
          Give somebody a key, or trust a mail server.
        </Notice>
      )}
      <section className="panel padded stack" aria-label="Deliveries">
        <TrafficFacts traffic={traffic} />
        <Fold summary="How mail gets here" startOpen={!traffic.lastDelivery}>
          <Steps />
        </Fold>
      </section>
      <EmailKeys keys={keys} />
      <Servers settings={query.data} />
    </>
  );
}

function Steps() {
  return (
    <ol className="guide">
      <li>
        In Cloudflare, under your domain's Email Routing, send an address to this Worker, and turn subaddressing on. Or
        have a mail server of your own pipe each message to this, with an ingest token in <code>SIGNALBOX_TOKEN</code>:
        <Command text={`SIGNALBOX_URL=${location.origin} signalbox email deliver`} />
      </li>
      <li>In a board's Settings, under Messages, list that address and the senders who may start its agents.</li>
      <li>Let those senders prove who they are, with a key or through a trusted server.</li>
    </ol>
  );
}

function Servers({ settings: { trustCloudflare, relay, acknowledge } }: { settings: EmailSettings }) {
  const query = useQuery(readAll("listTokens", {}));
  if (!query.data) return <Pending query={query} />;
  const tokens = query.data.filter(({ id, role, board }) => (role === "ingest" && !board) || id === relay?.tokenId);

  function save(fields: Fields) {
    const tokenId = fields.text("relay.tokenId");
    return change("updateEmail", {
      trustCloudflare: fields.text("trustCloudflare") !== "",
      acknowledge: fields.text("acknowledge") !== "",
      relay: tokenId ? { tokenId, server: fields.text("relay.server") } : null,
    });
  }

  return (
    <section className="panel padded stack" aria-label="Mail servers">
      <SectionHead title="Mail servers">
        A trusted server's DMARC or DKIM pass verifies a sender with no key. Trust only a server that adds its
        Authentication-Results header to every message: where it adds none, a sender can write one.
      </SectionHead>
      <Form submit="Save" done="Saved" onSubmit={save}>
        <Check
          name="trustCloudflare"
          label={`Trust Email Routing (${CLOUDFLARE_SERVER})`}
          hint="Cloudflare does not promise this header to a Worker, and mail has been reported to arrive without it. Keys are safer."
          defaultChecked={trustCloudflare}
        />
        <Check
          name="acknowledge"
          label="Answer a new ticket with its number"
          hint="Only through Email Routing, and never to a stranger, a list or an auto-reply."
          defaultChecked={acknowledge}
        />
        <div className="field-grid">
          <Select
            name="relay.tokenId"
            label="Your own server's token"
            hint="The ingest token that it delivers with."
            defaultValue={relay?.tokenId}
            options={[["", "None is trusted"], ...tokens.map(({ id, name }) => [id, name] as const)]}
          />
          <Input
            name="relay.server"
            label="Your own server's name"
            hint="As its Authentication-Results header starts."
            placeholder="mx.example.com"
            defaultValue={relay?.server}
          />
        </div>
      </Form>
    </section>
  );
}
