import { useQuery } from "@tanstack/react-query";
import { Send } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { DailyBriefing } from "../../protocol/briefing.ts";
import { change, read, readAll } from "../api/queries.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { DialogButton } from "../ui/Dialog.tsx";
import { Input, Select } from "../ui/Field.tsx";
import { Form } from "../ui/Form.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Pending } from "../ui/Pending.tsx";
import { deviceTimeZone, TimeZoneInput } from "../ui/TimeZoneInput.tsx";

export function DailyMessage() {
  const { name } = useMe();
  const daily = useQuery(read("getDailyBriefing", { person: name })).data?.daily;
  const children = daily?.channelName ? `Daily at ${daily.at}` : "Daily message";
  return (
    <DialogButton button={{ icon: Send, children }} title="Daily message">
      {(close) => <Settings close={close} />}
    </DialogButton>
  );
}

function Settings({ close }: { close: () => void }) {
  const { name, isAdmin, canEdit, seesEveryBoard } = useMe();
  const [person, setPerson] = useState(name);
  const people = useQuery({ ...readAll("listPeople", {}), enabled: isAdmin }).data ?? [];
  const query = useQuery(read("getDailyBriefing", { person }));
  const daily = query.data?.daily;
  const Schedule = canEdit && seesEveryBoard ? ScheduleForm : ScheduleInWords;
  return (
    <>
      {people.length > 1 && (
        <Select
          name="person"
          label="Whose briefing"
          value={person}
          options={people.map((each) => [each.name, each.displayName])}
          onChange={({ target }) => setPerson(target.value)}
        />
      )}
      <Pending query={query} />
      {daily?.channelName === null && (
        <Notice aspect="caution" title="Its channel is removed or switched off, so nothing is sent." />
      )}
      {daily !== undefined && <Schedule key={person} {...{ person, daily, close }} />}
    </>
  );
}

interface ScheduleProps {
  person: string;
  daily: DailyBriefing | null;
  close: () => void;
}

const StopButton = ({ person, daily, close }: ScheduleProps) =>
  daily && <ActionButton action={() => change("stopDailyBriefing", { person }).then(close)}>Stop sending</ActionButton>;

function ScheduleInWords(props: ScheduleProps) {
  const { daily } = props;
  return (
    <>
      <p>
        {daily?.channelName
          ? `Your briefing goes to ${daily.channelName} every day at ${daily.at} (${daily.timeZone}).`
          : "An admin can have your briefing sent to a channel every day."}
      </p>
      <StopButton {...props} />
    </>
  );
}

function ScheduleForm(props: ScheduleProps) {
  const { person, daily, close } = props;
  const query = useQuery(read("listChannels", {}));
  const channels = query.data?.items.filter(({ enabled }) => enabled);
  if (!channels) return <Pending query={query} />;
  if (channels.length === 0) {
    return (
      <>
        <p>
          It needs a channel that is switched on. <Link href="/alerts/channels">See the channels</Link>
        </p>
        <StopButton {...props} />
      </>
    );
  }
  return (
    <Form
      submit={daily ? "Save" : "Send daily"}
      onCancel={close}
      aside={<StopButton {...props} />}
      onSubmit={({ text, number }) => {
        const schedule = { channelId: number("channelId"), at: text("at"), timeZone: text("timeZone") };
        return change("setDailyBriefing", { person, ...schedule }).then(close);
      }}
    >
      <Select
        name="channelId"
        label="Channel"
        hint="Whoever reads the channel sees the briefing."
        defaultValue={daily?.channelId}
        options={channels.map(({ id, name }) => [String(id), name])}
      />
      <Input name="at" label="Time" type="time" step={900} required defaultValue={daily?.at ?? "08:00"} />
      <TimeZoneInput name="timeZone" defaultValue={daily?.timeZone ?? deviceTimeZone()} />
    </Form>
  );
}
