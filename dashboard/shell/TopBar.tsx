import { BookOpen, LogOut } from "lucide-react";
import { Link, useLocation } from "wouter";
import { api } from "../api/queries.ts";
import { ActionButton } from "../ui/Button.tsx";
import { useMe } from "./me.ts";

const places = [
  { href: "/boards", name: "Boards" },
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
  const me = useMe();
  return (
    <header className="top-bar">
      <Link href="/" className="brand" aria-label="Signalbox">
        <img src="/icon.svg" alt="" width={24} height={24} />
        <span className="wide-only">Signalbox</span>
      </Link>
      <nav aria-label="Main">
        {places.map(({ href, name }) => (
          <Link key={href} href={href} aria-current={path.startsWith(href) ? "true" : undefined}>
            {name}
          </Link>
        ))}
      </nav>
      <a href="/api/docs" aria-label="API reference">
        <BookOpen />
        <span className="wide-only">API</span>
      </a>
      <span className="wide-only top-bar-me">
        {me.name} · {me.role}
      </span>
      <ActionButton look="quiet" icon={LogOut} label="Sign out" action={signOut} />
    </header>
  );
}
