import { slackPaths } from "../../../protocol/slack.ts";

export const manifestFor = (origin: string) => ({
  display_information: { name: "Signalbox", description: "Files tickets for agents, and tells you what came of them" },
  features: {
    app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false },
    bot_user: { display_name: "Signalbox" },
    slash_commands: [
      {
        command: "/signalbox",
        url: origin + slackPaths.commands,
        description: "File a ticket, or comment on one",
        usage_hint: "[board:name] [#12] what should be done",
        should_escape: true,
      },
    ],
  },
  oauth_config: { scopes: { bot: ["app_mentions:read", "chat:write", "chat:write.public", "commands"] } },
  settings: {
    event_subscriptions: { request_url: origin + slackPaths.events, bot_events: ["app_mention"] },
    socket_mode_enabled: false,
    token_rotation_enabled: false,
  },
});
