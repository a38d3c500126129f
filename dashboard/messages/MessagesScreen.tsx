import "./messages.css";
import { Link, useRoute } from "wouter";
import { useMe } from "../shell/me.ts";
import { useParam } from "../ui/param.ts";
import { ClassifierForm } from "./ClassifierForm.tsx";
import { MessageList, views } from "./MessageList.tsx";
import { MessagePage } from "./MessagePage.tsx";

export default function MessagesScreen() {
  const [, params] = useRoute("/messages/:part");
  const [state] = useParam("state");
  const { seesEveryBoard } = useMe();
  const isClassifier = params?.part === "classifier";
  if (params && !isClassifier) return <MessagePage key={params.part} id={Number(params.part)} />;

  const view = state === "dead" || state === "any" ? state : "waiting";
  const tab = (href: string, name: string, isShown: boolean) => (
    <Link key={href} href={href} aria-current={isShown ? "page" : undefined}>
      {name}
    </Link>
  );
  return (
    <div className="page">
      <title>Messages · Signalbox</title>
      <h1>Messages</h1>
      <nav className="tabs" aria-label="Sections">
        {Object.entries(views).map(([each, { name }]) =>
          tab(`/messages?state=${each}`, name, !isClassifier && each === view),
        )}
        {seesEveryBoard && tab("/messages/classifier", "Classifier", isClassifier)}
      </nav>
      {isClassifier ? <ClassifierForm /> : <MessageList view={view} />}
    </div>
  );
}
