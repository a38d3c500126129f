import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import type { Suggestion } from "../../protocol/suggestions.ts";
import { change, read } from "../api/queries.ts";
import { runPath, useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { Fold } from "../ui/Fold.tsx";
import { Time } from "../ui/Time.tsx";
import "./suggestions.css";

/** The rules that one agent keeps being denied. */
export function Suggestions({ agent }: { agent: string }) {
  const all = useQuery(read("listSuggestions", { slug: useBoard().slug })).data?.items;
  const own = all?.filter((suggestion) => suggestion.agent === agent);
  if (!own?.length) return null;
  return (
    <ul className="suggestions stack" aria-label={`Permissions suggested for ${agent}`}>
      {own.map((suggestion) => (
        <SuggestionRow key={suggestion.rule} suggestion={suggestion} />
      ))}
    </ul>
  );
}

function SuggestionRow({ suggestion }: { suggestion: Suggestion }) {
  const { agent: name, rule, denials, runs, examples, runIds, lastDeniedAt } = suggestion;
  const { slug } = useBoard();
  const summary = (
    <span className="soft small">
      Denied {denials} times in {runs} runs, the latest <Time at={lastDeniedAt} />
    </span>
  );
  return (
    <li>
      <div className="row">
        <p className="grow">
          Suggested permission <code>{rule}</code>
        </p>
        {useMe().isAdmin && (
          <div className="row">
            <ActionButton
              look="quiet"
              label={`Dismiss ${rule} for ${name}`}
              action={() => change("dismissSuggestion", { slug, name, rule })}
            >
              Dismiss
            </ActionButton>
            <ActionButton
              label={`Grant ${rule} to ${name}`}
              action={() => change("grantSuggestion", { slug, name, rule })}
            >
              Grant
            </ActionButton>
          </div>
        )}
      </div>
      <Fold summary={summary}>
        <pre>{examples.join("\n")}</pre>
        <p className="row small">
          <span className="soft">Latest runs</span>
          {runIds.map((id) => (
            <Link key={id} href={runPath(slug, id)}>
              {id.slice(0, 8)}
            </Link>
          ))}
        </p>
      </Fold>
    </li>
  );
}
