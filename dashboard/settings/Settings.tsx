import { useBoard } from "../board/context.ts";
import { GitHub } from "../github/GitHub.tsx";
import { MessageRules } from "../messages/MessageRules.tsx";
import { Sections } from "../ui/Sections.tsx";
import { Workflow } from "../workflow/Workflow.tsx";
import { Columns } from "./Columns.tsx";
import { General } from "./General.tsx";
import { Import } from "./Import.tsx";
import { Labels } from "./Labels.tsx";
import { Members } from "./Members.tsx";
import { PolicyForm } from "./PolicyForm.tsx";

const sections = [
  { path: "general", name: "General", content: <General /> },
  { path: "members", name: "Members", content: <Members /> },
  { path: "policy", name: "Policy", content: <PolicyForm /> },
  { path: "workflow", name: "Workflow", content: <Workflow /> },
  { path: "github", name: "GitHub", content: <GitHub /> },
  { path: "messages", name: "Messages", content: <MessageRules /> },
  { path: "columns", name: "Columns", content: <Columns /> },
  { path: "labels", name: "Labels", content: <Labels /> },
  { path: "import", name: "Import", content: <Import /> },
];

export default function Settings({ section }: { section: string | undefined }) {
  return (
    <div className="page">
      <Sections base={`/boards/${useBoard().slug}/settings`} current={section} sections={sections} />
    </div>
  );
}
