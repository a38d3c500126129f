import "./github.css";
import type { Finding, GitHubConnection } from "../../protocol/forges.ts";
import { change } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { ConfirmButton, DialogButton } from "../ui/Dialog.tsx";
import { Lamp, LampGlass } from "../ui/Lamp.tsx";
import { Notice } from "../ui/Notice.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { Time } from "../ui/Time.tsx";
import { ConnectForm } from "./ConnectForm.tsx";

export function Connection({ connection }: { connection: GitHubConnection }) {
  const { slug } = useBoard();
  const { isAdmin } = useMe();
  const { repository, apiUrl, appId, findings, limitedUntil } = connection;
  const test = <ActionButton action={() => change("testGitHub", { slug })}>Test again</ActionButton>;
  return (
    <section className="panel padded stack" aria-label="Connection">
      <SectionHead title={repository} action={isAdmin && test}>
        Connected {appId ? `as App ${appId}` : "with a token"}, at {new URL(apiUrl).host}.
      </SectionHead>
      {limitedUntil && (
        <Notice aspect="caution" title="GitHub's rate limit is used up.">
          Signalbox asks again <Time at={limitedUntil} />.
        </Notice>
      )}
      <div role="status">{findings ? <Findings findings={findings} /> : <Lamp aspect="moving" word="Testing" />}</div>
      {isAdmin && (
        <div className="form-actions">
          <DialogButton title="Replace the credential" button={{ children: "Replace credential" }} wide>
            {(close) => <ConnectForm connection={connection} close={close} />}
          </DialogButton>
          <ConfirmButton
            button={{ look: "danger", children: "Disconnect" }}
            question={`Disconnect ${repository}?`}
            consequence="The credential is forgotten. Runners merge with plain git from then on, and the gate no longer reads CI. Pull requests stay as they are."
            verb="Disconnect"
            action={() => change("disconnectGitHub", { slug })}
          />
        </div>
      )}
    </section>
  );
}

function Findings({ findings }: { findings: Finding[] }) {
  return (
    <ul className="findings">
      {findings.map(({ what, missing }) => (
        <li key={what}>
          <LampGlass aspect={missing ? "stop" : "clear"} />
          <div className="grow">
            {missing ? "Cannot" : "Can"} {what}
            {missing && <div className="soft small">{missing}.</div>}
          </div>
        </li>
      ))}
    </ul>
  );
}
