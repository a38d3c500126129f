/** The board's socket makes following prompt and cheap. Without it, polling alone shows everything. */
import { WebSocket } from "ws";
import { PING, PONG, socketPath, type ToWatcher } from "../../protocol/socket.ts";
import type { Target } from "../target.ts";

export function listenForHints(
  { connection, slug, role }: Target,
  onHint: (hint: ToWatcher) => void,
  onChange: () => void,
) {
  let socket: WebSocket | undefined;
  let awaitsPong = false;
  const isUp = () => socket?.readyState === WebSocket.OPEN;

  function open(): WebSocket {
    const address = `${connection.url.replace(/^http/, "ws")}${socketPath(slug)}`;
    const opened = new WebSocket(address, {
      headers: { Authorization: `Bearer ${connection.token}` },
      handshakeTimeout: 15_000,
    });
    // A hint may have been missed before it opened, or after it closed.
    opened.on("open", () => {
      awaitsPong = false;
      opened.on("close", onChange);
      onChange();
    });
    opened.on("message", (data) => {
      awaitsPong = false;
      if (String(data) !== PONG) onHint(JSON.parse(String(data)));
    });
    return opened.on("error", () => opened.terminate());
  }

  return {
    isUp,
    /** Opens the socket if it is down. The socket is for people, so a runner's token does without. */
    ensureOpen(): void {
      if (role !== "runner" && (socket?.readyState ?? WebSocket.CLOSED) === WebSocket.CLOSED) socket = open();
    },
    /** For after a long silence: one that has not answered since the last time is given up. */
    probe(): void {
      if (!isUp()) return;
      if (awaitsPong) socket?.terminate();
      else socket?.send(PING);
      awaitsPong = true;
    },
    close: () => socket?.terminate(),
  };
}
