import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { ActionButton } from "./Button.tsx";

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }) {
  const [copied, setCopied] = useState(false);
  async function copy() {
    if (!isSecureContext) throw new Error("Browsers copy only on https or localhost. Select the text and copy it.");
    await navigator.clipboard.writeText(text);
    setCopied(true);
  }
  return (
    <ActionButton
      look="quiet"
      icon={copied ? Check : Copy}
      label={copied ? "Copied" : label}
      action={copy}
      onBlur={() => setCopied(false)}
    />
  );
}

/** Text that is meant to be pasted somewhere else. */
export function Command({ text }: { text: string }) {
  return (
    <div className="command">
      <code>{text}</code>
      <CopyButton text={text} />
    </div>
  );
}
