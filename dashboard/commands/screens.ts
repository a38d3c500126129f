type Screen = [title: string, path: string];

const forEveryone: Screen[] = [
  ["Briefing", "/briefing"],
  ["Publishing", "/publishing"],
  ["Publishing › Calendar", "/publishing/calendar"],
  ["Messages", "/messages"],
  ["Alerts › Silences", "/alerts/silences"],
  ["Alerts › Routes", "/alerts/routes"],
  ["Alerts › Channels", "/alerts/channels"],
  ["Workspace › People", "/workspace/people"],
  ["Workspace › Devices", "/workspace/devices"],
];

const forAdmins: Screen[] = [
  ...forEveryone,
  ["Workspace › Tokens", "/workspace/tokens"],
  ["Workspace › Email", "/workspace/email"],
  ["Workspace › Slack", "/workspace/slack"],
  ["Workspace › Audit log", "/workspace/audit"],
];

/** The screens that belong to no board and have no key. */
export const screensFor = (isAdmin: boolean) => (isAdmin ? forAdmins : forEveryone);
