import { QrCode } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import type { Reply } from "../../protocol/operations.ts";
import { api } from "../api/queries.ts";
import { ActionButton, type ButtonProps } from "../ui/Button.tsx";

const SignInLinkDialog = lazy(() => import("./SignInLinkDialog.tsx"));

export function SignInLink({ person, ...button }: { person: string } & ButtonProps) {
  const [link, setLink] = useState<Reply<"createSignInLink"> | null>(null);
  return (
    <>
      <ActionButton icon={QrCode} {...button} action={() => api.createSignInLink({ person }).then(setLink)} />
      <Suspense>{link && <SignInLinkDialog person={person} link={link} onClose={() => setLink(null)} />}</Suspense>
    </>
  );
}
