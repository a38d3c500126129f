import { ArrowDown, ArrowUp, Pencil, Plus, Trash2 } from "lucide-react";
import type { AlertRoute } from "../../../protocol/alert-rules.ts";
import type { Channel } from "../../../protocol/channels.ts";
import { channelsOn, covers, defaultRoutes } from "../../../protocol/routing.ts";
import { change } from "../../api/queries.ts";
import { useMe } from "../../shell/me.ts";
import { ActionButton } from "../../ui/Button.tsx";
import { ConfirmButton } from "../../ui/Dialog.tsx";
import { Lamp } from "../../ui/Lamp.tsx";
import { SectionHead } from "../../ui/Sections.tsx";
import { describeScope } from "../Scope.tsx";
import { actionWords, RouteButton } from "./RouteButton.tsx";

const save = (routes: AlertRoute[]) => change("updateAlertSettings", { routes });

interface Routing {
  routes: AlertRoute[];
  channels: Channel[];
}

export function RouteList({ routes, channels }: Routing) {
  const { isAdmin } = useMe();
  const add = (
    <RouteButton
      title="New route"
      button={{ icon: Plus, children: "Add route" }}
      channels={channels}
      save={(route) => save([...routes, route])}
    />
  );
  const ladder = [...routes, ...Object.values(defaultRoutes)].map((route, index) => ({
    route,
    index,
    isOwn: index < routes.length,
  }));
  return (
    <section className="stack" aria-label="Routes">
      <SectionHead title="Routes" action={isAdmin && add}>
        Who is told of an alert. The first route that matches decides, and the defaults come last.
      </SectionHead>
      <ol className="panel rows">
        {ladder.map(({ route, index, isOwn }) => {
          const hiddenBy = routes.slice(0, index).findIndex((earlier) => covers(earlier, route));
          return (
            <li key={index} className="route">
              <span className="route-place soft small">{isOwn ? `Route ${index + 1}` : "Default"}</span>
              <div className="grow">
                <strong>{describeScope(route)}</strong>
                {hiddenBy < 0 && <Effect route={route} channels={channels} />}
                {hiddenBy >= 0 && !isOwn && <p className="soft">Replaced by route {hiddenBy + 1}</p>}
                {hiddenBy >= 0 && isOwn && <Lamp aspect="caution" word={`Unused: route ${hiddenBy + 1} comes first`} />}
              </div>
              {isAdmin && isOwn && <Controls {...{ route, index, routes, channels }} />}
            </li>
          );
        })}
      </ol>
    </section>
  );
}

function Effect({ route, channels }: { route: AlertRoute; channels: Channel[] }) {
  if (route.action === "record") return <p className="soft">{actionWords.record}</p>;
  const names = channelsOn(route, channels).map(({ name }) => name);
  return (
    <>
      <p className="soft">
        {actionWords[route.action]}
        {names.length > 0 && `, through ${names.join(", ")}`}
      </p>
      {names.length === 0 && <Lamp aspect="caution" word="No channel would carry it" />}
    </>
  );
}

function Controls({ route, index, routes, channels }: Routing & { route: AlertRoute; index: number }) {
  const name = `route ${index + 1}`;
  const others = routes.toSpliced(index, 1);
  const moveTo = (place: number) => save(others.toSpliced(place, 0, route));
  return (
    <span className="row-controls">
      <ActionButton
        {...{ look: "quiet", icon: ArrowUp, label: `Move ${name} up`, disabled: index === 0 }}
        action={() => moveTo(index - 1)}
      />
      <ActionButton
        {...{ look: "quiet", icon: ArrowDown, label: `Move ${name} down`, disabled: index === others.length }}
        action={() => moveTo(index + 1)}
      />
      <RouteButton
        title={`Edit ${name}`}
        button={{ look: "quiet", icon: Pencil, label: `Edit ${name}` }}
        start={route}
        channels={channels}
        save={(edited) => save(routes.with(index, edited))}
      />
      <ConfirmButton
        button={{ look: "quiet", icon: Trash2, label: `Delete ${name}` }}
        question={`Delete ${name}?`}
        consequence={`${describeScope(route)} will follow the next route that matches.`}
        verb="Delete"
        action={() => save(others)}
      />
    </span>
  );
}
