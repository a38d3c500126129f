import { QrCode } from "lucide-react";
import { useState } from "react";
import { encode } from "uqr";
import type { Reply } from "../../protocol/operations.ts";
import { api } from "../api/queries.ts";
import { ActionButton } from "../ui/Button.tsx";
import { Command } from "../ui/Command.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Time } from "../ui/Time.tsx";

export function SignInLink({ person }: { person: string }) {
  const [link, setLink] = useState<Reply<"createSignInLink"> | null>(null);
  const url = link && new URL(link.url, location.origin);
  return (
    <>
      <ActionButton
        icon={QrCode}
        label={`Sign-in link for ${person}`}
        action={() => api.createSignInLink({ person }).then(setLink)}
      >
        Sign-in link
      </ActionButton>
      {link && url && (
        <Dialog title={`Sign in as ${person}`} onClose={() => setLink(null)}>
          <Qr text={url.href} />
          <Command text={url.href} />
          <p className="soft">
            It works once, for whoever opens it, and expires <Time at={link.expiresAt} />.
          </p>
          {["localhost", "127.0.0.1", "[::1]"].includes(url.hostname) && (
            <Notice aspect="caution" title="This address works only on this machine.">
              A phone can sign in once Signalbox is deployed.
            </Notice>
          )}
        </Dialog>
      )}
    </>
  );
}

function Qr({ text }: { text: string }) {
  const { size, data } = encode(text, { border: 4 });
  const path = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ""))).join("");
  return (
    <svg className="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label="The link as a QR code">
      <path d={path} />
    </svg>
  );
}
