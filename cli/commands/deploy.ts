import { type Command, Option } from "commander";
import * as z from "zod";
import { examples, parseWith, wholeNumber } from "../options.ts";

const label = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/;
const lowered = z.string().trim().toLowerCase();
/** An address pasted from a browser will do. */
const host = lowered.transform((typed) => typed.replace(/^https?:\/\/|\/$/g, ""));

const workerName = z.string().regex(label, "Use up to 63 lower-case letters, digits and inner dashes");
const domain = host.pipe(z.string().regex(z.regexes.domain, "Use a host name such as signalbox.example.com"));
const team = host
  .transform((typed) => typed.replace(/\.cloudflareaccess\.com$/, ""))
  .pipe(z.string().regex(label, "Use the first part of <team>.cloudflareaccess.com"));
const aud = lowered.regex(/^[0-9a-f]{64}$/, "Copy the application's AUD tag, which has 64 hexadecimal digits");

export function addDeployCommand(program: Command): void {
  program
    .command("deploy")
    .description("put the control plane on Cloudflare, or upgrade it there; safe to run again")
    .option("--name <name>", "of the Worker and its database", parseWith(workerName), "signalbox")
    .option("--account <id or name>", "the Cloudflare account, if your login has several")
    .option("--domain <host>", "also serve it at this name, whose zone is in the account", parseWith(domain))
    .option("--take-over-domain", "with no terminal to ask at, let --domain replace what that name now points to")
    .option("--access-team <team>", "let people sign in through this Cloudflare Access team", parseWith(team))
    .option("--access-aud <tag>", "the AUD tag of the Access application on sign-in/access", parseWith(aud))
    .addOption(new Option("--no-access", "turn that off again").conflicts(["accessTeam", "accessAud"]))
    .option("--new-admin-secret", "replace a lost or leaked admin secret; tokens and sessions stay valid")
    .option("--wait <seconds>", "how long the address may take to answer", wholeNumber(0, 3600), 300)
    .option("--dry-run", "say what would be done, and change nothing")
    .addHelpText(
      "after",
      examples(
        "signalbox deploy",
        "signalbox deploy --dry-run",
        "signalbox deploy --name signalbox-work --domain signalbox.example.com",
      ),
    )
    .action(async (flags) => (await import("../deploy/deploy.ts")).deploy(flags));
}
