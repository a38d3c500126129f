import "../ui/guide.css";

const NEW_TOKEN = "https://github.com/settings/tokens/new?scopes=repo&description=Signalbox";

const NEW_APP = `https://github.com/settings/apps/new?${new URLSearchParams({
  url: location.origin,
  webhook_active: "false",
  contents: "write",
  pull_requests: "write",
  issues: "write",
  checks: "read",
  statuses: "read",
  actions: "read",
  deployments: "read",
})}`;

export function TokenGuide() {
  return (
    <ol className="guide">
      <li>
        <a href={NEW_TOKEN} target="_blank" rel="noreferrer">
          Make a classic token
        </a>{" "}
        with the <code>repo</code> scope, as somebody who may write to the repository. A fine-grained token cannot read
        check runs, so the gate would never open.
      </li>
      <li>Paste it below. It reaches every repository that its owner can; an App can be held to one.</li>
    </ol>
  );
}

export function AppGuide() {
  return (
    <ol className="guide">
      <li>
        <a href={NEW_APP} target="_blank" rel="noreferrer">
          Register an App
        </a>
        , under the organization if that owns the repository. It needs to read and write <b>Contents</b>, <b>Issues</b>{" "}
        and <b>Pull requests</b>, and to read <b>Checks</b>, <b>Commit statuses</b>, <b>Actions</b> and{" "}
        <b>Deployments</b>.
      </li>
      <li>On its page, choose Install App, and install it on the repository.</li>
      <li>Generate a private key there, and paste it below with the App ID.</li>
    </ol>
  );
}
