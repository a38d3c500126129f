import { useState } from "react";
import { change } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { AdminForm } from "../ui/AdminForm.tsx";
import { Input, type Options, Select } from "../ui/Field.tsx";
import type { Fields } from "../ui/Form.tsx";
import { SectionHead } from "../ui/Sections.tsx";

const sources: Options = [
  ["none", "Nowhere"],
  ["address", "At an address"],
  ["deployments", "In GitHub's deployments"],
];

export function Previews({ isConnected }: { isConnected: boolean }) {
  const { slug, policy } = useBoard();
  const address = policy.preview === "deployments" ? null : policy.preview;
  const [source, setSource] = useState(address ? "address" : (policy.preview ?? "none"));
  const save = (fields: Fields) =>
    change("updatePolicy", {
      slug,
      preview: source === "address" ? fields.text("preview") : source === "none" ? null : source,
    });
  return (
    <section className="panel padded stack" aria-label="Previews">
      <SectionHead title="Previews">
        The review waits until the preview shows the commit's first seven characters, in its page or a header. An
        address works with plain git too.
      </SectionHead>
      <AdminForm onSubmit={save}>
        <Select
          name="source"
          label="Where a change's preview is"
          value={source}
          onChange={({ target }) => setSource(target.value)}
          options={sources.filter(([value]) => isConnected || value !== "deployments")}
        />
        {source === "address" && (
          <Input
            name="preview"
            label="Address"
            placeholder="https://{branch}.shop.pages.dev"
            hint="{branch} becomes signalbox-12, {ticketId} 12, and {commit} the whole hash."
            defaultValue={address ?? ""}
            required
          />
        )}
      </AdminForm>
    </section>
  );
}
