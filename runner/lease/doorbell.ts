import ReconnectingWebSocket from "partysocket/ws";
import { WebSocket } from "ws";
import * as z from "zod";
import { type FromRunner, PING, PING_SECONDS, PONG, socketPath, type ToRunner } from "../../protocol/socket.ts";
import type { Connection } from "./connection.ts";

/** Past this, live entries are left to the next renewal. */
const SEND_BUFFER_BYTES = 1_000_000;

const Hint: z.ZodType<ToRunner> = z.union([
  z.object({ type: z.literal("work") }),
  z.object({ type: z.literal("renew"), runId: z.string() }),
]);

export interface Doorbell {
  isUp(): boolean;
  send(message: FromRunner): void;
  close(): void;
}

/** The board's socket. Going up or down counts as a ring, since a ring may have been missed. */
export function openDoorbell(connection: Connection, onHint: (hint: ToRunner) => void): Doorbell {
  class SignedInSocket extends WebSocket {
    constructor(address: string) {
      super(address, { headers: { Authorization: `Bearer ${connection.token()}` } });
      // Closing while connecting raises an error after partysocket has stopped listening, which would end the process.
      this.on("error", () => this.terminate());
    }

    /** A closing handshake with a peer that is gone would keep the process alive for 30 seconds. */
    override close(code?: number) {
      super.close(code);
      setTimeout(() => this.terminate(), 500).unref();
    }
  }

  const address = `${connection.url.replace(/^http/, "ws")}${socketPath(connection.slug, connection.runner)}`;
  const socket = new ReconnectingWebSocket(address, [], {
    WebSocket: SignedInSocket,
    minReconnectionDelay: 1000,
    maxReconnectionDelay: 60_000,
    connectionTimeout: 15_000,
    maxEnqueuedMessages: 0,
  });
  let up = false;
  let awaitsPong = false;

  function setUp(now: boolean) {
    if (up === now) return;
    up = now;
    awaitsPong = false;
    onHint({ type: "work" });
  }

  socket.addEventListener("open", () => setUp(true));
  socket.addEventListener("close", () => setUp(false));
  socket.addEventListener("message", ({ data }) => {
    awaitsPong = false;
    const hint = data === PONG ? undefined : readHint(String(data));
    if (hint) onHint(hint);
  });

  const pinging = setInterval(() => {
    if (!up) return;
    if (awaitsPong) return socket.reconnect();
    awaitsPong = true;
    socket.send(PING);
  }, PING_SECONDS * 1000);

  return {
    isUp: () => up,
    send(message) {
      if (up && socket.bufferedAmount < SEND_BUFFER_BYTES) socket.send(JSON.stringify(message));
    },
    close() {
      clearInterval(pinging);
      socket.close();
    },
  };
}

/** Undefined for what only a newer release understands. */
function readHint(text: string): ToRunner | undefined {
  try {
    return Hint.safeParse(JSON.parse(text)).data;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
