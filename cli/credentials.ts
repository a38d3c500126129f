/** How a command finds Signalbox. Cron runs some with no repository and next to no environment. */
import { sep } from "node:path";
import { type Attachment, isSameControlPlane, listAttachments } from "./attachment.ts";
import { type Connection, connect, connectionFromEnvironment, findAdminConnection } from "./connection.ts";
import { CommandFailure } from "./failure.ts";
import { findLogin } from "./saved-logins.ts";

export interface Credentials extends Connection {
  /** The board that was named, or else that of the attachment in use. */
  board?: string;
}

export interface Place {
  board?: string;
  data?: string;
}

/** For what a person types: their login, where they have one. */
export function findCredentials(place: Place): Credentials {
  const login = asPerson(place);
  if (login) return login;
  const found = asMachine(place) ?? notFound(place);
  return { ...found, isBorrowed: "repository" in found && !connectionFromEnvironment().token };
}

export const apiAt = (place: Place) => connect(findCredentials(place));

/** For what scripts run. A login expires, so it is their last resort. */
export const findLastingCredentials = (place: Place): Credentials =>
  asMachine(place) ?? asPerson(place) ?? notFound(place);

/** The control plane that is named, or else the one that a command would use here. */
export function findAddress(named: string | undefined, data: string | undefined) {
  const local = findAdminConnection(data);
  const found = data ? local : (asPerson({}) ?? asMachine({}));
  const url = named ?? connectionFromEnvironment().url ?? found?.url;
  return url === undefined ? undefined : { url, dataFolder: url === local.url ? local.dataFolder : undefined };
}

function asPerson({ board, data }: Place): Credentials | undefined {
  const { url, token } = connectionFromEnvironment();
  if (token || data) return undefined;
  const candidates = attachmentsAt(url).filter((each) => each.board === (board ?? each.board));
  const here = candidates.find(holdsThisFolder) ?? (board && candidates.length === 1 ? candidates[0] : undefined);
  const login = findLogin(here ?? (url ? { url } : undefined));
  return login && { ...login, board: board ?? here?.board };
}

function asMachine({ board, data }: Place): Credentials | undefined {
  const given = connectionFromEnvironment();
  const { url, token, dataFolder } = findAdminConnection(data);
  const admin = url && token ? { url, token, dataFolder } : undefined;
  if (admin && given.token) return { ...admin, board };

  const candidates = attachmentsAt(url && data ? url : given.url).filter(
    (each) => each.board === (board ?? each.board),
  );
  const only = candidates.length === 1 ? candidates[0] : undefined;
  const attachment = candidates.find(holdsThisFolder) ?? (board || !admin ? only : undefined);

  // A runner's token sees one board and sets no schedule, so the local admin's is better where it is good.
  if (admin && (!attachment || isSameControlPlane(attachment, admin))) {
    return { ...admin, board: board ?? attachment?.board };
  }
  return attachment && { ...attachment, token: given.token ?? attachment.token };
}

function notFound({ data }: Place): never {
  const boards = attachmentsAt(findAdminConnection(data).url).map((each) => each.board);
  throw new CommandFailure(
    boards.length > 0
      ? `Name one of this machine's boards with --board (${boards.join(", ")}), run \`signalbox login\`, or set SIGNALBOX_URL and SIGNALBOX_TOKEN.`
      : "Found no Signalbox. Start `signalbox serve`, run `signalbox login URL`, or set SIGNALBOX_URL and SIGNALBOX_TOKEN.",
  );
}

const attachmentsAt = (url: string | undefined) => listAttachments().filter((each) => each.url === (url ?? each.url));
const holdsThisFolder = ({ repository }: Attachment) => `${process.cwd()}${sep}`.startsWith(`${repository}${sep}`);
