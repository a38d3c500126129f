import { X } from "lucide-react";
import { Button } from "./Button.tsx";
import { Notice } from "./Notice.tsx";
import { dismissToast, useToast } from "./toast.ts";

export function Toasts() {
  const message = useToast();
  return (
    // The data attribute keeps it usable while a react-aria dialog makes the rest of the page inert.
    <div className="toasts" role="alert" data-react-aria-top-layer>
      {message && (
        <Notice
          aspect="stop"
          title={message}
          action={<Button look="quiet" icon={X} label="Dismiss" onClick={dismissToast} />}
        />
      )}
    </div>
  );
}
