/** Keeps a board's reads fresh. The socket only hints; while it is down, polling does the same work more slowly. */
import ReconnectingWebSocket from "partysocket/ws";
import { useEffect, useState } from "react";
import type { EventType } from "../../protocol/events.ts";
import { CLOSE_REVOKED, PING, PING_SECONDS, PONG, socketPath, type ToWatcher } from "../../protocol/socket.ts";
import { api, queryClient, refresh, session } from "../api/queries.ts";
import { hearLog } from "../runs/log.ts";
import { staleReads } from "./stale.ts";

export type Connection = "connecting" | "live" | "offline";

const GATHER_MS = 100;
const OFFLINE_POLL_MS = 15_000;
/** After a gap anything may have changed, which is what this event says. */
const ANYTHING: EventType = "board.changed";

export function useLiveBoard(slug: string): Connection {
  const [connection, setConnection] = useState<Connection>("connecting");
  useEffect(() => watch(slug, setConnection), [slug]);
  return connection;
}

function watch(slug: string, report: (connection: Connection) => void): () => void {
  const heard = gatherRefreshes(slug);
  const socket = new ReconnectingWebSocket(`${location.origin.replace("http", "ws")}${socketPath(slug)}`, [], {
    minReconnectionDelay: 1000,
    maxReconnectionDelay: OFFLINE_POLL_MS,
    maxEnqueuedMessages: 0,
  });
  let answered = true;

  socket.onopen = () => {
    answered = true;
    report("live");
    heard(ANYTHING);
  };
  socket.onclose = ({ code }) => {
    report("offline");
    if (code !== CLOSE_REVOKED) return;
    socket.close();
    // The reads find out which it was: a session that ended, a board that is gone, or only a new role.
    heard(ANYTHING);
    void queryClient.invalidateQueries(session);
    api.getBoard({ slug }).then(() => socket.onclose && socket.reconnect(), console.warn);
  };
  socket.onmessage = ({ data }) => {
    answered = true;
    if (data === PONG) return;
    const message: ToWatcher = JSON.parse(data);
    if (message.type === "log") hearLog(message.runId, message.entries);
    if (message.type === "tiles") void refresh(slug, new Set(["listTiles"]));
    if (message.type === "events") for (const { type } of message.events) heard(type);
  };

  const isOpen = () => socket.readyState === socket.OPEN;
  const pinger = setInterval(() => {
    if (!isOpen()) return;
    if (!answered) return socket.reconnect();
    answered = false;
    socket.send(PING);
  }, PING_SECONDS * 1000);
  const poller = setInterval(() => isOpen() || document.hidden || heard(ANYTHING), OFFLINE_POLL_MS);
  // A phone that has found a network again need not wait for the next attempt.
  const hurry = () => isOpen() || socket.reconnect();
  addEventListener("online", hurry);

  return () => {
    removeEventListener("online", hurry);
    clearInterval(pinger);
    clearInterval(poller);
    socket.onclose = null;
    socket.close();
  };
}

/** A burst of events costs one round of reads, and rounds never overlap. */
function gatherRefreshes(slug: string): (type: EventType) => void {
  const types = new Set<EventType>();
  let busy = false;

  async function flush() {
    const stale = staleReads(types);
    types.clear();
    await refresh(slug, stale);
    busy = types.size > 0;
    if (busy) setTimeout(flush, GATHER_MS);
  }

  return (type) => {
    types.add(type);
    if (!busy) setTimeout(flush, GATHER_MS);
    busy = true;
  };
}
