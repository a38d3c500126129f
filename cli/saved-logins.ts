/** What `login` keeps: for each control plane, a token that acts as a person. The latest login comes first. */
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { isSameControlPlane } from "./attachment.ts";
import type { Connection } from "./connection.ts";
import { CommandFailure } from "./failure.ts";
import { commandLine, homeFolder } from "./installation.ts";
import { readAddress } from "./serve/data-folder.ts";

type Address = Omit<Connection, "token">;

const SavedLogins = z.array(z.object({ url: z.url(), dataFolder: z.string().optional(), token: z.string() }));

export const loginsFolder = () => join(homeFolder(), "logins");
const loginsPath = () => join(loginsFolder(), "logins.json");

function readLogins(): Connection[] {
  if (!existsSync(loginsPath())) return [];
  const { data: saved } = SavedLogins.safeParse(parse(readFileSync(loginsPath(), "utf8")));
  if (!saved) throw new CommandFailure(`${loginsPath()} is damaged. Delete it, then run \`${commandLine("login")}\`.`);
  return saved.map((login) => ({ ...login, url: (login.dataFolder && readAddress(login.dataFolder)) || login.url }));
}

function writeLogins(logins: Connection[]): void {
  const draft = `${loginsPath()}.${process.pid}`;
  mkdirSync(loginsFolder(), { recursive: true, mode: 0o700 });
  writeFileSync(draft, `${JSON.stringify(logins, null, 2)}\n`, { mode: 0o600 });
  renameSync(draft, loginsPath());
}

const loginsElsewhere = (address: Address) => readLogins().filter((login) => !isSameControlPlane(login, address));

/** The login at an address, or with none the latest. */
export const findLogin = (address?: Address) =>
  readLogins().find((login) => !address || isSameControlPlane(login, address));

export const saveLogin = (login: Connection) => writeLogins([login, ...loginsElsewhere(login)]);
export const forgetLogin = (address: Address) => writeLogins(loginsElsewhere(address));
