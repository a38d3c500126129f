import { encode } from "uqr";
import type { Reply } from "../../protocol/operations.ts";
import { Command } from "../ui/Command.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Time } from "../ui/Time.tsx";
import { isLoopback, LoopbackNotice } from "./LoopbackNotice.tsx";

interface Props {
  person: string;
  link: Reply<"createSignInLink">;
  onClose: () => void;
}

export default function SignInLinkDialog({ person, link: { url, expiresAt }, onClose }: Props) {
  return (
    <Dialog title={`Sign in as ${person}`} onClose={onClose}>
      {isLoopback(url) ? (
        <LoopbackNotice title="A phone cannot reach this address." />
      ) : (
        <>
          <Qr text={url} />
          <ol>
            <li>Scan this with the phone's camera.</li>
            <li>Once it is signed in, choose Add to Home Screen in the browser's Share or ⋮ menu.</li>
            <li>Open Signalbox from there. An admin can then tap Notify this device.</li>
          </ol>
        </>
      )}
      <Command text={url} />
      <p className="soft">
        It works once, for whoever opens it, and expires <Time at={expiresAt} />.
      </p>
    </Dialog>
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
