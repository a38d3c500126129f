import { credentialsOf } from "../../protocol/actors.ts";
import { authorOf } from "../../protocol/calls.ts";
import type { BoardEvent } from "../../protocol/events.ts";
import { limits } from "../../protocol/limits.ts";
import { LiveLog } from "../../protocol/logs.ts";
import { CLOSE_REVOKED, PING, PING_SECONDS, PONG, type ToRunner, type ToWatcher } from "../../protocol/socket.ts";
import { SECOND } from "../../protocol/time.ts";
import type { Audience } from "./behaviour.ts";

/** Who is on the other end. It is attached to the socket, and so outlives hibernation. */
export interface Peer {
  credentialId: string;
  person?: string;
  /** Absent for a person who is watching. */
  runner?: string;
  since: number;
}

export interface Sockets extends Audience {
  accept(peer: Peer): WebSocket;
  tellWatchers(message: ToWatcher): void;
  closeAll(): void;
}

export const peerOf = (socket: WebSocket): Peer => socket.deserializeAttachment();

/** Undefined for anything else: a newer runner may send messages that this release does not know. */
export function readLiveLog(message: string | ArrayBuffer) {
  if (typeof message !== "string" || message.length > limits.requestBytes) return undefined;
  try {
    return LiveLog.safeParse(JSON.parse(message)).data;
  } catch (error) {
    console.warn("A runner sent a message that is not JSON.", error);
    return undefined;
  }
}

const SILENCE_MS = 3 * PING_SECONDS * SECOND;

export function createSockets(state: DurableObjectState): Sockets {
  state.setWebSocketAutoResponse(new WebSocketRequestResponsePair(PING, PONG));
  const open = (tag?: string) => state.getWebSockets(tag).filter((socket) => socket.readyState === WebSocket.OPEN);

  function send(tag: "runner" | "watcher", message: ToRunner | ToWatcher): void {
    const sockets = open(tag);
    if (sockets.length === 0) return;
    const text = JSON.stringify(message);
    for (const socket of sockets) socket.send(text);
  }

  function close(sockets: WebSocket[], why: string): void {
    for (const socket of sockets) socket.close(CLOSE_REVOKED, why);
  }

  return {
    accept(peer) {
      const { 0: client, 1: server } = new WebSocketPair();
      const credentials = [peer.credentialId, ...(peer.person ? [credentialsOf(peer.person)] : [])];
      const part = peer.runner === undefined ? "watcher" : "runner";
      state.acceptWebSocket(server, [part, ...credentials.map((id) => `by:${id}`)]);
      server.serializeAttachment(peer);
      return client;
    },

    // A machine that sleeps closes nothing, so an open socket counts only while it pings.
    connectedRunners() {
      const names = open("runner").flatMap((socket) => {
        const { runner, since } = peerOf(socket);
        const heardAt = Math.max(since, state.getWebSocketAutoResponseTimestamp(socket)?.getTime() ?? 0);
        return runner !== undefined && Date.now() - heardAt < SILENCE_MS ? [runner] : [];
      });
      return new Set(names);
    },

    tell({ events, signals }) {
      if (signals.some(({ type }) => type === "work")) send("runner", { type: "work" });
      for (const signal of signals) {
        if (signal.type === "renew") send("runner", signal);
        if (signal.type === "tiles") send("watcher", signal);
        if (signal.type === "revoked") for (const id of signal.credentialIds) close(open(`by:${id}`), "Revoked");
      }
      if (events.length === 0) return;
      const shown = events.map(
        ({ lineage: _, ...event }) => ({ ...event, actor: authorOf(event.actor) }) as BoardEvent,
      );
      send("watcher", { type: "events", events: shown });
    },

    tellWatchers: (message) => send("watcher", message),
    closeAll: () => close(open(), "The board was deleted or replaced"),
  };
}
