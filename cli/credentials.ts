/** How `alert`, `status` and `watch` find Signalbox. Cron runs them with no repository and next to no environment. */
import { sep } from "node:path";
import { type Attachment, isSameControlPlane, listAttachments } from "./attachment.ts";
import { type Connection, connectionFromEnvironment, findAdminConnection } from "./connection.ts";
import { CommandFailure } from "./failure.ts";

export interface Credentials extends Connection {
  /** The board that was named, or else that of the attachment in use. */
  board?: string;
}

export interface Place {
  board?: string;
  data?: string;
}

export function findCredentials({ board, data }: Place): Credentials {
  const given = connectionFromEnvironment();
  const { url, token, dataFolder } = findAdminConnection(data);
  const admin = url && token ? { url, token, dataFolder } : undefined;
  if (admin && given.token) return { ...admin, board };

  const saved = listAttachments().filter((each) => (data ? each.url === url : each.url === (given.url ?? each.url)));
  const candidates = saved.filter((each) => each.board === (board ?? each.board));
  const only = candidates.length === 1 ? candidates[0] : undefined;
  const attachment = candidates.find(holdsThisFolder) ?? (board || !admin ? only : undefined);

  // A runner's token sees one board and sets no schedule, so the local admin's is better where it is good.
  if (admin && (!attachment || isSameControlPlane(attachment, admin))) {
    return { ...admin, board: board ?? attachment?.board };
  }
  if (attachment) return { ...attachment, token: given.token ?? attachment.token };
  throw new CommandFailure(
    saved.length > 0
      ? `Name one of this machine's boards with --board (${saved.map((each) => each.board).join(", ")}), or set SIGNALBOX_URL and SIGNALBOX_TOKEN.`
      : "Found no Signalbox. Start `signalbox serve`, or set SIGNALBOX_URL and SIGNALBOX_TOKEN.",
  );
}

const holdsThisFolder = ({ repository }: Attachment) => `${process.cwd()}${sep}`.startsWith(`${repository}${sep}`);
