/** The least that any control plane on this platform does for a request: a token check, a call to an object, one write. */
import { DurableObject } from "cloudflare:workers";
import { createHash, timingSafeEqual } from "node:crypto";
import { Hono } from "hono";

export class Floor extends DurableObject {
  constructor(state, env) {
    super(state, env);
    state.storage.sql.exec("create table if not exists writes (id integer primary key, fields text)");
  }

  write(fields) {
    const { id } = this.ctx.storage.sql
      .exec("insert into writes (fields) values (?) returning id", JSON.stringify(fields))
      .one();
    if (fields.status === "Todo") for (const socket of this.ctx.getWebSockets()) socket.send('{"type":"work"}');
    return { id, fence: 1 };
  }

  fetch() {
    const { 0: webSocket, 1: server } = new WebSocketPair();
    this.ctx.acceptWebSocket(server);
    return new Response(null, { status: 101, webSocket });
  }
}

const hash = (text) => createHash("sha256").update(text).digest();
const isKnown = (c, token) => timingSafeEqual(hash(token), hash(c.env.TOKEN));
const objectFor = (c) => c.env.FLOOR.getByName(c.req.param("slug") ?? "one");
const write = async (c) => c.json(await objectFor(c).write(c.req.method === "GET" ? {} : await c.req.json()));

export default new Hono()
  .get("/ping/:token", async (c) => {
    if (!isKnown(c, c.req.param("token"))) return c.text("not found", 404);
    await objectFor(c).write({});
    return c.text("OK");
  })
  .use((c, next) => (isKnown(c, c.req.header("Authorization").slice("Bearer ".length)) ? next() : c.body(null, 401)))
  .get("/api/v1/boards/:slug/socket", (c) => objectFor(c).fetch(c.req.raw))
  .all("/api/v1/boards/:slug/*", write)
  .post("/api/v1/alerts", write);
