import type { Client } from "../../protocol/client.ts";
import { type Connection, connect, connectionFromEnvironment } from "../connection.ts";
import { CommandFailure } from "../failure.ts";
import { commandLine } from "../installation.ts";

/** Only admins manage tokens. One that could replace itself would let a thief shut its owner out. */
export async function connectAsAdmin(connection: Connection): Promise<Client> {
  const api = connect(connection);
  const { role } = await api.getMe({});
  if (role === "admin") return api;
  const login = `run \`${commandLine("login", connection.url)}\` as an admin`;
  throw new CommandFailure(
    connectionFromEnvironment().token
      ? `Only an admin manages tokens, and the role of SIGNALBOX_TOKEN is ${role}. Set it to an admin's token, or unset it and ${login}.`
      : `Only an admin manages tokens, and your role here is ${role}. Set SIGNALBOX_TOKEN to an admin's token, or ${login}.`,
  );
}

/** A token is `sbt_<id>_<secret>`. */
export const idOf = (token: string) => token.split("_")[1] ?? "";
