import * as z from "zod";
import { people } from "./actors.ts";
import { name, time } from "./fields.ts";
import { operation } from "./operation.ts";

/** A terminal's request to act as a person, which that person answers in a browser. */
export const Login = z.object({
  id: z.string(),
  device: z.string().describe("What the terminal calls itself"),
  state: z.enum(["pending", "approved", "denied", "expired"]),
  expiresAt: time,
});
export type Login = z.infer<typeof Login>;

const onLogin = { id: z.string().max(400) };

export const loginOperations = {
  startLogin: operation({
    summary: "Ask to act as a person. Show them the code and the address, and keep the secret",
    store: "directory",
    route: { method: "POST", path: "/logins", status: 201 },
    roles: "anyone",
    input: z.object({ device: name }),
    reply: Login.extend({
      url: z.string(),
      code: z.string(),
      secret: z.string(),
      intervalSeconds: z.int().describe("How long to wait between two tries at collecting"),
    }),
  }),
  getLogin: operation({
    summary: "Read what a login asks",
    store: "directory",
    route: { method: "GET", path: "/logins/{id}" },
    roles: people,
    forAnyBoard: true,
    input: z.object(onLogin),
    reply: Login,
  }),
  decideLogin: operation({
    summary: "Let a terminal act as you, which takes the code that it shows, or deny it",
    store: "directory",
    route: { method: "POST", path: "/logins/{id}/decision" },
    roles: people,
    forAnyBoard: true,
    input: z.object({
      ...onLogin,
      decision: Login.shape.state.extract(["approved", "denied"]),
      code: z.string().max(40).default(""),
    }),
    reply: Login,
    audited: true,
    secretFields: ["code"],
  }),
  collectLogin: operation({
    summary: "Learn the answer to a login. An approved one gives a bearer token, once",
    store: "directory",
    route: { method: "POST", path: "/logins/{id}/token" },
    roles: "anyone",
    input: z.object({ ...onLogin, secret: z.string().max(500) }),
    reply: Login.extend({ token: z.string().nullable() }),
  }),
};
