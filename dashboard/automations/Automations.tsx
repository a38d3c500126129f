import "./automations.css";
import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { Link, useSearchParams } from "wouter";
import { read } from "../api/queries.ts";
import { automationsPath, useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { Pending } from "../ui/Pending.tsx";
import { AutomationList } from "./AutomationList.tsx";
import { AutomationScreen } from "./AutomationScreen.tsx";
import { DryRun } from "./DryRun.tsx";
import { JsonView } from "./JsonView.tsx";

const views = { List: "", "Dry run": "dry-run", JSON: "json" };

export default function Automations({ view = "" }: { view?: string }) {
  const { slug } = useBoard();
  const { isAdmin } = useMe();
  const [search] = useSearchParams();
  const query = useQuery(read("getAutomations", { slug }));
  const stored = query.data;
  if (!stored) return <Pending query={query} />;
  if (view === "edit") return <AutomationScreen stored={stored} id={search.get("id")} />;

  const base = automationsPath(slug);
  const shown = Object.values(views).includes(view) ? view : "";
  return (
    <div className="page automations">
      <div className="row">
        <h2 className="wide-only">Automations</h2>
        <nav className="tabs grow" aria-label="Views">
          {Object.entries(views).map(([name, end]) => (
            <Link key={name} href={end ? `${base}/${end}` : base} aria-current={end === shown ? "page" : undefined}>
              {name}
            </Link>
          ))}
        </nav>
        {isAdmin && (
          <Link href={`${base}/edit`} className="button" data-look="primary" aria-label="New automation">
            <Plus />
            <span>
              New<span className="wide-only"> automation</span>
            </span>
          </Link>
        )}
      </div>
      {shown === "" && <AutomationList stored={stored} />}
      {shown === "dry-run" && <DryRun automations={stored.automations} />}
      {shown === "json" && <JsonView stored={stored} />}
    </div>
  );
}
