/** The shell loads before every screen, so it imports neither react-aria nor Markdown; each route brings its own. */
import "./shell.css";
import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { Link, Redirect, Route, Switch, useLocation, useRoute } from "wouter";
import { session } from "../api/queries.ts";
import { useKeys } from "../commands/useKeys.ts";
import { SignIn } from "../sign-in/SignIn.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Loading, Pending } from "../ui/Pending.tsx";
import { CrashGuard } from "./CrashGuard.tsx";
import { MeContext } from "./me.ts";
import { TopBar } from "./TopBar.tsx";

const HomeScreen = lazy(() => import("../home/HomeScreen.tsx"));
const AlertsScreen = lazy(async () => ({ default: (await import("../alerts/AlertsScreen.tsx")).AlertsScreen }));
const SearchScreen = lazy(() => import("../search/SearchScreen.tsx"));
const BoardScreen = lazy(() => import("../board/BoardScreen.tsx"));
const BriefingScreen = lazy(() => import("../briefing/BriefingScreen.tsx"));
const Insight = lazy(() => import("../insight/WorkspaceInsight.tsx"));
const MessagesScreen = lazy(() => import("../messages/MessagesScreen.tsx"));
const LoginScreen = lazy(() => import("../sign-in/LoginScreen.tsx"));
const PublishingScreen = lazy(() => import("../publishing/PublishingScreen.tsx"));
const WorkspaceScreen = lazy(() => import("../workspace/WorkspaceScreen.tsx"));

export function App() {
  const me = useQuery(session);
  const [signingIn] = useRoute("/sign-in");
  const [path] = useLocation();
  useKeys();
  if (signingIn || me.data === null) return <SignIn signedInAs={me.data?.name} />;
  if (!me.data) return <Pending query={me} />;

  return (
    <MeContext value={me.data}>
      <TopBar />
      <main className="screen">
        <CrashGuard showing={path}>
          <Suspense fallback={<Loading />}>
            <Switch>
              <Route path="/">
                <HomeScreen />
              </Route>
              <Route path="/alerts/*?">
                <AlertsScreen />
              </Route>
              <Route path="/messages/*?">
                <MessagesScreen />
              </Route>
              <Route path="/search">
                <SearchScreen />
              </Route>
              <Route path="/briefing">
                <BriefingScreen />
              </Route>
              <Route path="/insight">
                <Insight />
              </Route>
              <Route path="/publishing/:part?">{({ part }) => <PublishingScreen part={part} />}</Route>
              <Route path="/boards">
                <Redirect to="/" replace />
              </Route>
              <Route path="/boards/:slug/*?">
                {({ slug }) => <BoardScreen key={slug} slug={slug.toLowerCase()} />}
              </Route>
              <Route path="/login/:id">{({ id }) => <LoginScreen id={id} />}</Route>
              <Route path="/workspace/:section?">{({ section }) => <WorkspaceScreen section={section} />}</Route>
              <Route>
                <Empty title="There is no such page">
                  <Link href="/">See all boards</Link>
                </Empty>
              </Route>
            </Switch>
          </Suspense>
        </CrashGuard>
      </main>
    </MeContext>
  );
}
