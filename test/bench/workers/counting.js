/** The built Worker with one more route, which runs SQL in a board and says how many rows were read since it last did. */
import worker, { Board as Product } from "./index.js";

export * from "./index.js";

export class Board extends Product {
  #cursors = [];

  constructor(state, env) {
    super(state, env);
    const { sql } = state.storage;
    const exec = sql.exec.bind(sql);
    sql.exec = (...query) => {
      const cursor = exec(...query);
      this.#cursors.push(cursor);
      return cursor;
    };
  }

  countRowsRead(script) {
    if (script) this.store.write(() => this.ctx.storage.sql.exec(script));
    return this.#cursors.splice(0).reduce((sum, { rowsRead }) => sum + rowsRead, 0);
  }
}

export default {
  ...worker,
  async fetch(request, env, context) {
    const [, slug] = request.url.split("/api/rows-read/");
    if (!slug) return worker.fetch(request, env, context);
    return Response.json(await env.BOARD.getByName(slug).countRowsRead(await request.text()));
  },
};
