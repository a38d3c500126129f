import "./sign-in.css";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { limits } from "../../protocol/limits.ts";
import { explain } from "../api/errors.ts";
import { api, queryClient, read, session } from "../api/queries.ts";
import { Command } from "../ui/Command.tsx";
import { Input } from "../ui/Field.tsx";
import { Form } from "../ui/Form.tsx";
import { Notice } from "../ui/Notice.tsx";

async function signIn(linkOrCode: string) {
  const me = await api.signIn({ code: linkOrCode.slice(linkOrCode.indexOf("#") + 1) });
  await queryClient.cancelQueries(session);
  queryClient.removeQueries({ type: "inactive" });
  queryClient.setQueryData(session.queryKey, me);
  // Someone who came by a deep link stays on it.
  if (location.pathname === "/sign-in") navigate("/", { replace: true });
}

export function SignIn({ signedInAs }: { signedInAs: string | undefined }) {
  const { mutate: followLink, isPending, error } = useMutation({ mutationFn: signIn });
  const accessUrl = useQuery(read("getSignInMethods", {})).data?.accessUrl;
  const [invitation, setInvitation] = useState<string | null>(null);

  useEffect(() => {
    function takeCode() {
      const { hash, pathname } = location;
      if (pathname !== "/sign-in" || !hash) return;
      // An invitation lasts days, in which a mail scanner or its own sender may open it, so it waits for a press.
      if (hash.startsWith("#sbv_")) return setInvitation(hash);
      setInvitation(null);
      history.replaceState(null, "", pathname);
      followLink(hash);
    }
    takeCode();
    addEventListener("hashchange", takeCode);
    return () => removeEventListener("hashchange", takeCode);
  }, [followLink]);

  if (invitation) return <Invited key={invitation} code={invitation} signedInAs={signedInAs} />;
  return (
    <main className="sign-in">
      <title>Sign in · Signalbox</title>
      <img src="/icon.svg" alt="" width={56} height={56} />
      <h1>{isPending ? "Signing in…" : "Sign in to Signalbox"}</h1>
      {!isPending && (
        <div className="panel stack padded">
          {error && <Notice aspect="stop" title={explain(error)} />}
          {signedInAs && <Link href="/">Continue as {signedInAs}</Link>}
          {accessUrl && (
            <a className="button" data-look="primary" href={accessUrl}>
              Sign in with Cloudflare Access
            </a>
          )}
          <p>There are no passwords. For a link, ask an admin, or run this on the machine that serves Signalbox:</p>
          <Command text="signalbox sign-in" />
          {matchMedia("(display-mode: standalone)").matches && (
            <p>
              An installed app may not share your browser's sign-in. In a browser that is signed in, choose Add a device
              under Workspace, copy the link and paste it here.
            </p>
          )}
          <Form submit="Sign in" onSubmit={(fields) => signIn(fields.text("code"))}>
            <Input
              name="code"
              label="Sign-in link"
              hint={`A link works once, within ${limits.signInLinkMinutes} minutes.`}
              placeholder={`${location.origin}/sign-in#…`}
              autoCapitalize="off"
              spellCheck={false}
              required
            />
          </Form>
        </div>
      )}
    </main>
  );
}

function Invited({ code, signedInAs }: { code: string; signedInAs: string | undefined }) {
  return (
    <main className="sign-in">
      <title>Invitation · Signalbox</title>
      <img src="/icon.svg" alt="" width={56} height={56} />
      <h1>You are invited to Signalbox</h1>
      <div className="panel stack padded">
        <p>Accepting signs this browser in to {location.host}, with no password, and uses the link up.</p>
        {signedInAs && (
          <Notice aspect="caution" title={`This browser is signed in as ${signedInAs}.`}>
            Accepting replaces that. <Link href="/">Continue as {signedInAs}</Link>
          </Notice>
        )}
        <Form submit="Accept the invitation" onSubmit={() => signIn(code)} />
      </div>
    </main>
  );
}
