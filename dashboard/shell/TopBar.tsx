import { BookOpen, LogOut } from "lucide-react";
import { Link, useLocation } from "wouter";
import { api } from "../api/queries.ts";
import { Launcher } from "../commands/Launcher.tsx";
import { InboxCount } from "../inbox/InboxCount.tsx";
import { ActionButton } from "../ui/Button.tsx";
import { useMe } from "./me.ts";

const places = [
  { href: "/", name: "Home", badge: <InboxCount /> },
  { href: "/insight", name: "Insight" },
  { href: "/alerts", name: "Alerts" },
  // A phone has no room for these, and gets there by the inbox or by Workspace.
  { href: "/publishing", name: "Publishing", className: "wide-only" },
  { href: "/messages", name: "Messages", className: "wide-only" },
  { href: "/workspace", name: "Workspace" },
];

async function signOut() {
  await api.signOut({});
  sessionStorage.clear();
  // A fresh page, so that nothing read under the session stays in memory.
  location.assign("/sign-in");
}

export function TopBar() {
  const [path] = useLocation();
  const place = `/${path.split("/")[1]}`;
  const me = useMe();
  return (
    <header className="top-bar">
      <Link href="/" className="brand wide-only">
        <img src="/icon.svg" alt="" width={24} height={24} />
        Signalbox
      </Link>
      <nav aria-label="Main">
        {places.map(({ href, name, badge, className }) => (
          <Link key={href} href={href} className={className} aria-current={href === place ? "true" : undefined}>
            {name} {badge}
          </Link>
        ))}
      </nav>
      <Launcher />
      <a href="/api/docs" className="wide-only" aria-label="API reference">
        <BookOpen />
        API
      </a>
      <span className="wide-only top-bar-me">
        {me.name} · {me.role}
      </span>
      <ActionButton look="quiet" icon={LogOut} label="Sign out" action={signOut} />
    </header>
  );
}
