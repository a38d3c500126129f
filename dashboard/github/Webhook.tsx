import "../ui/guide.css";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { read } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { Button } from "../ui/Button.tsx";
import { Command } from "../ui/Command.tsx";
import { Pending } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { Time } from "../ui/Time.tsx";

export function Webhook({ heardAt }: { heardAt: string | null }) {
  const [isShown, setShown] = useState(false);
  const action = !isShown && <Button onClick={() => setShown(true)}>Show address and secret</Button>;
  return (
    <section className="panel padded stack" aria-label="Webhook">
      <SectionHead title="Webhook" action={action}>
        Optional. With it, news arrives at once; without it, in up to 15 minutes.{" "}
        {heardAt ? (
          <>
            The last delivery came <Time at={heardAt} />.
          </>
        ) : (
          "Nothing has been delivered yet."
        )}
      </SectionHead>
      {isShown && <Steps />}
    </section>
  );
}

function Steps() {
  const query = useQuery(read("getGitHubWebhook", { slug: useBoard().slug }));
  if (!query.data) return <Pending query={query} />;
  return (
    <ol className="guide">
      <li>
        In the repository's Settings, under Webhooks, add one with this payload URL. GitHub must be able to reach it.
        <Command text={query.data.url} />
      </li>
      <li>
        Give it this secret.
        <Command text={query.data.secret} />
      </li>
      <li>
        Select the events Check runs, Deployment statuses, Pull requests, Pull request reviews, Pull request review
        comments and Statuses. To take work from issues, also select Issues and Issue comments.
      </li>
    </ol>
  );
}
