// Loaded into each Node process of a deploy under test. It stands where DNS and TLS would: a visit to an https address
// goes to the Cloudflare stand-in, and no name can be looked up, so nothing leaves loopback.
import dns from "node:dns";

const standIn = new URL("/visit", process.env.CLOUDFLARE_API_BASE_URL);
const { fetch } = globalThis;
const { lookup } = dns;

globalThis.fetch = (address, init) =>
  fetch(String(address).startsWith("https:") ? `${standIn}?${new URLSearchParams({ url: address })}` : address, init);

dns.lookup = (host, ...rest) =>
  host === "127.0.0.1" ? lookup(host, ...rest) : rest.at(-1)(new Error(`A test may not reach ${host}`));
