import { Link } from "wouter";
import type { Token } from "../../protocol/access.ts";
import type { Departure } from "../../protocol/people.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Notice } from "../ui/Notice.tsx";

export type NamedDeparture = Departure & { name: string };

const namesOf = (tokens: Token[]) => tokens.map(({ name, role }) => `${name} (${role})`).join(", ");

export function DepartureDialog({ departure, onClose }: { departure: NamedDeparture; onClose: () => void }) {
  const { name, revokedTokens, orphanedTokens, revokedInvitations } = departure;
  if (revokedTokens.length + orphanedTokens.length + revokedInvitations.length === 0) return null;
  return (
    <Dialog title={`What ${name} had made`} onClose={onClose}>
      {revokedTokens.length > 0 && (
        <p>
          <strong>Revoked tokens:</strong> {namesOf(revokedTokens)}. A script that used one needs a new one.
        </p>
      )}
      {revokedInvitations.length > 0 && (
        <p>
          <strong>Revoked invitations:</strong> {revokedInvitations.join(", ")}. Invite again whom you still expect.
        </p>
      )}
      {orphanedTokens.length > 0 && (
        <Notice aspect="caution" title="Still working, so that nothing stops:">
          {namesOf(orphanedTokens)}. Replace these under <Link href="/workspace/tokens">Tokens</Link>, since {name} may
          have a copy. On a runner's machine, <code>signalbox token rotate</code> does it without losing a run.
        </Notice>
      )}
    </Dialog>
  );
}
