import { useQuery } from "@tanstack/react-query";
import type { Device } from "../../protocol/access.ts";
import { limits } from "../../protocol/limits.ts";
import { change, read, readAll } from "../api/queries.ts";
import { useMe } from "../shell/me.ts";
import { SignInLink } from "../sign-in/SignInLink.tsx";
import { ActionButton } from "../ui/Button.tsx";
import { ConfirmButton } from "../ui/Dialog.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Select } from "../ui/Field.tsx";
import { Lamp } from "../ui/Lamp.tsx";
import { Pending } from "../ui/Pending.tsx";
import { useParam } from "../ui/param.ts";
import { SectionHead } from "../ui/Sections.tsx";
import { Time } from "../ui/Time.tsx";
import { LastUse } from "./LastUse.tsx";

export function Devices() {
  const me = useMe();
  const [chosen, choose] = useParam("person");
  const person = (me.isAdmin && chosen) || me.name;
  const people = useQuery({ ...readAll("listPeople", {}), enabled: me.isAdmin }).data ?? [];
  const query = useQuery(read("listDevices", { person }));
  const devices = query.data?.items.toSorted((one, other) => Number(other.isCurrent) - Number(one.isCurrent));
  const signOutAll = person === me.name ? "Sign out all others" : "Sign out all";

  return (
    <>
      <SectionHead title="Devices" action={<SignInLink person={person}>Add a device</SignInLink>}>
        The browsers and terminals that are signed in. A sign-in lasts up to {limits.sessionDays} days.
      </SectionHead>
      {me.isAdmin && people.length > 1 && (
        <div className="workspace-filters">
          <Select
            name="person"
            label="Person"
            options={people.map(({ name, displayName }) => [name, displayName])}
            value={person}
            onChange={({ target }) => choose(target.value)}
          />
        </div>
      )}
      <Pending query={query} />
      {devices?.length === 0 && (
        <Empty title={`${person} is signed in nowhere`}>Add a device makes a link that signs one in.</Empty>
      )}
      <ul className="panel rows" aria-label="Devices">
        {devices?.map((device) => (
          <DeviceRow key={device.id} device={device} />
        ))}
      </ul>
      {devices?.some(({ isCurrent }) => !isCurrent) && (
        <div className="form-actions">
          <ConfirmButton
            button={{ look: "danger", children: signOutAll }}
            question={`${signOutAll}?`}
            consequence={`Each will need a new link. Unused sign-in links for ${person} stop working too.`}
            verb="Sign out"
            action={() => change("signOutOtherDevices", { person })}
          />
        </div>
      )}
    </>
  );
}

function DeviceRow({ device: { id, name, isCurrent, createdAt, lastUsedAt, expiresAt } }: { device: Device }) {
  return (
    <li>
      <div className="grow">
        <strong>{name}</strong>
        <p className="soft small">
          Signed in <Time at={createdAt} /> · <LastUse at={lastUsedAt} /> · expires <Time at={expiresAt} />
        </p>
      </div>
      {isCurrent ? (
        <Lamp aspect="clear" word="This device" />
      ) : (
        <ActionButton label={`Sign out ${name}`} action={() => change("signOutDevice", { id })}>
          Sign out
        </ActionButton>
      )}
    </li>
  );
}
