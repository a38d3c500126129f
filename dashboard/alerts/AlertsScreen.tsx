import "./alerts.css";
import { Link, useRoute } from "wouter";
import { useMe } from "../shell/me.ts";
import { Empty } from "../ui/Empty.tsx";
import { AlertList } from "./AlertList.tsx";
import { AlertPage } from "./AlertPage.tsx";
import { Channels } from "./channels/Channels.tsx";
import { Routes } from "./routes/Routes.tsx";
import { Silences } from "./silences/Silences.tsx";

const list = { href: "/alerts", name: "Alerts", content: <AlertList /> };
const ofBoards = [list, { href: "/alerts/silences", name: "Silences", content: <Silences /> }];
const sections = [
  ...ofBoards,
  { href: "/alerts/routes", name: "Routes", content: <Routes /> },
  { href: "/alerts/channels", name: "Channels", content: <Channels /> },
];

export function AlertsScreen() {
  const [, params] = useRoute("/alerts/:part");
  const offered = useMe().seesEveryBoard ? sections : ofBoards;
  const shown = params ? sections.find(({ href }) => href === `/alerts/${params.part}`) : list;
  if (!shown) return <AlertPage key={params?.part} id={Number(params?.part)} />;

  return (
    <div className="page">
      <title>{`${shown.name} · Signalbox`}</title>
      <h1 className="unseen">{shown.name}</h1>
      <nav className="tabs" aria-label="Sections">
        {offered.map(({ href, name }) => (
          <Link key={href} href={href} aria-current={href === shown.href ? "page" : undefined}>
            {name}
          </Link>
        ))}
      </nav>
      {offered.includes(shown) ? (
        shown.content
      ) : (
        <Empty title={`${shown.name} belong to the whole workspace`}>
          You see only some of its boards. Ask an admin.
        </Empty>
      )}
    </div>
  );
}
