import { CommandFailure } from "../failure.ts";
import { ADMIN_SECRET } from "./record.ts";
import { canAsk } from "./wrangler.ts";

export interface DeployFlags {
  name: string;
  account?: string;
  domain?: string;
  takeOverDomain?: boolean;
  access: boolean;
  accessTeam?: string;
  accessAud?: string;
  newAdminSecret?: boolean;
  wait: number;
  dryRun?: boolean;
}

const SHORTEST_SECRET = 32;

/** Checks the flags against each other, and turns them into the Worker's variables and lines for the plan. */
export function readChoices({ domain, takeOverDomain, dryRun, access, accessTeam, accessAud }: DeployFlags) {
  if (domain && !dryRun && !takeOverDomain && !canAsk()) {
    throw new CommandFailure(
      `With no terminal to ask at, wrangler replaces whatever ${domain} now points to. ` +
        "Run this at a terminal, or add --take-over-domain. Once it is attached, later deploys need no --domain.",
    );
  }
  if (Boolean(accessTeam) !== Boolean(accessAud)) throw new CommandFailure("Give both --access-team and --access-aud.");

  const setsAccess = accessTeam !== undefined || !access;
  const accessVars = { SIGNALBOX_ACCESS_TEAM: accessTeam ?? "", SIGNALBOX_ACCESS_AUD: accessAud ?? "" };
  const remarks = [
    domain && `Serve it at ${domain}`,
    accessTeam && `Let people sign in through ${accessTeam}.cloudflareaccess.com`,
    !access && "Turn off sign-in through Cloudflare Access",
  ];
  return { vars: setsAccess ? accessVars : {}, remarks: remarks.filter((line) => typeof line === "string") };
}

/** The secret that the user wants in place of a random one. One that did for `serve` may be too weak for the internet. */
export function chosenSecret(): string | undefined {
  const secret = process.env[ADMIN_SECRET]?.trim();
  if (!secret || (secret.length >= SHORTEST_SECRET && /^[!-~]+$/.test(secret))) return secret || undefined;
  throw new CommandFailure(
    `${ADMIN_SECRET} must be at least ${SHORTEST_SECRET} characters of ASCII, with no spaces. Unset it to have one made.`,
  );
}
