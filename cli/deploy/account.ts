import * as prompts from "@clack/prompts";
import * as z from "zod";
import { CommandFailure } from "../failure.ts";
import { oneLine } from "../terminal.ts";
import { openRecord } from "./record.ts";
import { canAsk, type Wrangler } from "./wrangler.ts";

const Account = z.object({ id: z.string().regex(/^\w+$/), name: z.string().transform(oneLine) });
export type Account = z.infer<typeof Account>;

/** Null when nobody is logged in. */
export async function readAccounts(wrangler: Wrangler): Promise<Account[] | null> {
  const user = await wrangler.find(
    ["whoami"],
    z.object({ accounts: z.array(Account) }),
    /"loggedIn": ?false|Not logged in/,
  );
  return user?.accounts ?? null;
}

export async function logIn(wrangler: Wrangler): Promise<Account[]> {
  if (canAsk()) {
    // Over SSH, no browser can reach the port on which wrangler would wait.
    await wrangler.converse(process.env.SSH_CONNECTION ? ["login", "--device"] : ["login"]);
    const accounts = await readAccounts(wrangler);
    if (accounts) return accounts;
  }
  throw new CommandFailure(
    "You are not logged in to Cloudflare. Run this command at a terminal, which opens the login in your browser, or " +
      'set CLOUDFLARE_API_TOKEN to a token from https://dash.cloudflare.com/profile/api-tokens: take the template "Edit Cloudflare Workers" and add "D1: Edit".',
  );
}

/** The account that was named, or that holds this machine's deployment of that name, or the only one. */
export async function chooseAccount(accounts: Account[], name: string, given?: string): Promise<Account> {
  const wanted = (given ?? process.env.CLOUDFLARE_ACCOUNT_ID)?.trim().toLowerCase();
  const isWanted = (account: Account) => [account.id, account.name.toLowerCase()].includes(String(wanted));
  const fitting = accounts.filter(wanted ? isWanted : (account) => openRecord(account.id, name).exists());
  const candidates = wanted || fitting.length > 0 ? fitting : accounts;

  const [first, second] = candidates;
  if (first && !second) return first;
  if (first && canAsk()) return askForAccount(candidates);
  if (accounts.length === 0) {
    throw new CommandFailure('This Cloudflare login reaches no account. A token needs "Account Settings: Read".');
  }
  const problem = first ? "reaches several accounts" : `has no account "${wanted}"`;
  const lines = accounts.map((account) => `\n  --account ${account.id}  # ${account.name}`);
  throw new CommandFailure(`This Cloudflare login ${problem}. Add one of these:${lines.join("")}`);
}

async function askForAccount(accounts: Account[]): Promise<Account> {
  const options = accounts.map((account) => ({ value: account, label: account.name, hint: account.id }));
  const answer = await prompts.select({ message: "Which Cloudflare account?", options, output: process.stderr });
  if (prompts.isCancel(answer)) throw new CommandFailure("Cancelled. Nothing was changed.");
  return answer;
}
