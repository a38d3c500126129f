import type { InboxItem } from "../../protocol/inbox.ts";
import type { Context } from "../runtime/context.ts";
import { messagesInInbox } from "./messages/inbox.ts";
import { publicationsInInbox } from "./publishing/inbox.ts";

/** What waits here for the person who asks. Each feature bounds its items, and keeps to the boards that they may see. */
export const readInbox = (ctx: Context): InboxItem[] => [...messagesInInbox(ctx), ...publicationsInInbox(ctx)];
