import type { Input } from "../../../protocol/operations.ts";
import type { Context } from "../../runtime/context.ts";
import { getClassifier, hearOfClassification, updateClassifier } from "./classifier.ts";
import { acceptMessage, dismissMessage, retryMessage } from "./decide.ts";
import { hearOfOutcome } from "./outcomes.ts";
import { receiveMessage } from "./receive.ts";
import { getMessageRules, updateMessageRules } from "./rules.ts";
import { noteTraffic } from "./traffic.ts";
import { getMessage, getMessageFile, listMessages } from "./views.ts";

export const messageHandlers = {
  receiveMessage,
  noteMessageError: (ctx: Context, { source, what }: Input<"noteMessageError">) =>
    noteTraffic(ctx, source, "lastError", what),
  hearOfOutcome,

  listMessages,
  getMessage,
  getMessageFile,
  acceptMessage,
  dismissMessage,
  retryMessage,

  getMessageRules,
  updateMessageRules,

  getClassifier,
  updateClassifier,
  hearOfClassification,
};
