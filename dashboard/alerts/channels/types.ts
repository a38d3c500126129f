import type { Channel } from "../../../protocol/channels.ts";

interface DestinationField {
  name: "url" | "secret" | "token" | "chatId" | "command";
  label: string;
  example?: string;
  hint?: string;
  optional?: true;
}

interface TypeGuide {
  word: string;
  /** Where a person finds the values. */
  guide: string;
  fields: DestinationField[];
}

export const channelTypes: Record<Channel["type"], TypeGuide> = {
  ntfy: {
    word: "ntfy",
    guide:
      "In the ntfy app, subscribe to a topic that nobody could guess. On a public server its name is the password.",
    fields: [
      { name: "url", label: "Topic URL", example: "https://ntfy.sh/your-topic" },
      { name: "token", label: "Access token", hint: "For a protected topic.", optional: true },
    ],
  },
  "web-push": {
    word: "Web Push",
    guide: "Open this page on the device to be told. On an iPhone, add Signalbox to the Home Screen and open it there.",
    fields: [],
  },
  slack: {
    word: "Slack",
    guide: "At api.slack.com/apps, make an app, switch on Incoming Webhooks, and add one for your channel.",
    fields: [{ name: "url", label: "Webhook URL", example: "https://hooks.slack.com/services/…" }],
  },
  discord: {
    word: "Discord",
    guide: "In the Discord channel's settings, open Integrations → Webhooks, make one and copy its URL.",
    fields: [{ name: "url", label: "Webhook URL", example: "https://discord.com/api/webhooks/…" }],
  },
  telegram: {
    word: "Telegram",
    guide:
      "Send /newbot to @BotFather for a token. Write to your bot, then read the chat's id at api.telegram.org/bot<token>/getUpdates.",
    fields: [
      { name: "token", label: "Bot token" },
      { name: "chatId", label: "Chat id" },
    ],
  },
  webhook: {
    word: "Webhook",
    guide: "Any address of yours that accepts a POST of JSON.",
    fields: [
      { name: "url", label: "URL", example: "https://example.com/hooks/signalbox" },
      {
        name: "secret",
        label: "Signing secret",
        hint: "Signs each request as Standard Webhooks specifies.",
        optional: true,
      },
    ],
  },
  command: {
    word: "Command on a runner",
    guide:
      "Name a command under “commands” in the repository's .agents/signalbox.json. It is given SIGNALBOX_ALERT_TITLE, _BODY, _SEVERITY, _KIND and _URL, and needs a runner online.",
    fields: [{ name: "command", label: "Command name", example: "imessage" }],
  },
};
