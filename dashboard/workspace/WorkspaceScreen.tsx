import "./workspace.css";
import { Email } from "../intake/Email.tsx";
import { Slack } from "../intake/Slack.tsx";
import { Queues } from "../publishing/Queues.tsx";
import { useMe } from "../shell/me.ts";
import { Sections } from "../ui/Sections.tsx";
import { Audit } from "./Audit.tsx";
import { Backups } from "./Backups.tsx";
import { Devices } from "./Devices.tsx";
import { People } from "./People.tsx";
import { Tokens } from "./Tokens.tsx";

const forEveryone = [
  { path: "people", name: "People", content: <People /> },
  { path: "devices", name: "Devices", content: <Devices /> },
  { path: "publishing", name: "Publishing", content: <Queues /> },
];
const forAdmins = [
  ...forEveryone,
  { path: "tokens", name: "Tokens", content: <Tokens /> },
  { path: "email", name: "Email", content: <Email /> },
  { path: "slack", name: "Slack", content: <Slack /> },
  { path: "backups", name: "Backups", content: <Backups /> },
  { path: "audit", name: "Audit log", content: <Audit /> },
];

export default function WorkspaceScreen({ section }: { section: string | undefined }) {
  return (
    <div className="page">
      <title>Workspace · Signalbox</title>
      <h1>Workspace</h1>
      <Sections base="/workspace" current={section} sections={useMe().isAdmin ? forAdmins : forEveryone} />
    </div>
  );
}
