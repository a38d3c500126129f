import { Notice } from "../ui/Notice.tsx";

export const isLoopback = (url: string) => ["localhost", "127.0.0.1", "[::1]"].includes(new URL(url).hostname);

export function LoopbackNotice({ title }: { title: string }) {
  return (
    <Notice aspect="caution" title={title}>
      It works only on this machine. Deploy Signalbox, or put an https tunnel in front of it and run{" "}
      <code>signalbox serve --public-url URL</code>.
    </Notice>
  );
}
