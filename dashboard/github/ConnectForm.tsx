import { useState } from "react";
import type { GitHubConnection, GitHubCredential } from "../../protocol/forges.ts";
import { change } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { Input, Select, TextArea } from "../ui/Field.tsx";
import { type Fields, Form } from "../ui/Form.tsx";
import { AppGuide, TokenGuide } from "./Guides.tsx";

type Way = GitHubCredential["type"];

function readCredential(way: Way, fields: Fields): GitHubCredential {
  if (way === "token") return { type: way, token: fields.text("credential.token") };
  return { type: way, appId: fields.number("credential.appId"), privateKey: fields.text("credential.privateKey") };
}

export function ConnectForm({ connection, close }: { connection?: GitHubConnection; close?: () => void }) {
  const { slug, repository: attached } = useBoard();
  const [way, setWay] = useState<Way>(connection?.appId ? "app" : "token");

  async function connect(fields: Fields) {
    const [repository, apiUrl] = [fields.text("repository"), fields.text("apiUrl") || undefined];
    await change("connectGitHub", { slug, repository, apiUrl, credential: readCredential(way, fields) });
    close?.();
  }

  return (
    <Form submit="Connect and test" onSubmit={connect} onCancel={close}>
      <div className="field-grid">
        <Input
          name="repository"
          label="Repository"
          placeholder="owner/name"
          hint="The one that this board's runners push to."
          defaultValue={connection?.repository ?? attached?.match(/^[^/]+\/([^/]+\/[^/]+)$/)?.[1]}
          required
        />
        <Select
          name="way"
          label="Sign in with"
          hint={way === "token" ? "The quickest. Signalbox acts as you." : "Signalbox acts under a name of its own."}
          value={way}
          onChange={({ target }) => setWay(target.value as Way)}
          options={[
            ["token", "A token"],
            ["app", "A GitHub App"],
          ]}
        />
        <Input
          name="apiUrl"
          label="API address"
          placeholder="https://api.github.com"
          hint="Only for GitHub Enterprise: https://HOST/api/v3"
          defaultValue={connection?.apiUrl}
        />
      </div>
      {way === "token" ? (
        <>
          <TokenGuide />
          <Input name="credential.token" label="Token" type="password" hint="It is never shown again." required />
        </>
      ) : (
        <>
          <AppGuide />
          <Input name="credential.appId" label="App ID" type="number" defaultValue={connection?.appId ?? ""} required />
          <TextArea
            name="credential.privateKey"
            label="Private key"
            hint="All of the .pem file. It is never shown again."
            spellCheck={false}
            autoComplete="off"
            required
          />
        </>
      )}
    </Form>
  );
}
