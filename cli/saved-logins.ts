/** What `login` keeps: for each control plane, a token that acts as a person. The latest login comes first. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { isSameControlPlane } from "./attachment.ts";
import type { Connection } from "./connection.ts";
import { CommandFailure } from "./failure.ts";
import { commandLine, homeFolder } from "./installation.ts";
import { writePrivately } from "./private-file.ts";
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

const loginsElsewhere = (address: Address) => readLogins().filter((login) => !isSameControlPlane(login, address));

/** The login at an address, or with none the latest. */
export const findLogin = (address?: Address) =>
  readLogins().find((login) => !address || isSameControlPlane(login, address));

export const saveLogin = (login: Connection) => writePrivately(loginsPath(), [login, ...loginsElsewhere(login)]);
export const forgetLogin = (address: Address) => writePrivately(loginsPath(), loginsElsewhere(address));
