// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell scripts.
import { expect, test } from "vitest";
import { isPlainCurl } from "../../runner/kittyclaw/plain-curl.ts";

const get = "curl -s $KITTYCLAW_API_URL/api/docs";

test.for([
  get,
  'curl -sS "${KITTYCLAW_API_URL:-http://localhost:5230}/api/projects/shop/tickets?status=Todo&assignedTo=$CLAUDE_AGENT"',
  `curl -X PATCH "$KITTYCLAW_API_URL"/api/projects/shop/tickets/3/status \\\n -H 'Content-Type: application/json; charset=utf-8' -d '{"status":"Review"}'`,
  'api="${KITTYCLAW_API_URL}"\ncurl "$api/api/projects/shop/tickets" -d "{\\"title\\":\\"Costs \\$5\\"}" -w "\\n%{http_code}"',
  `${get}; ${get}`,
])("a plain curl is known: %s", (script) => {
  expect(isPlainCurl(script)).toBe(true);
});

test.for([
  "",
  "npm publish",
  "curl https://example.com/api/docs",
  "curl $KITTYCLAW_API_URL@example.com/api/docs",
  "curl $KITTYCLAW_API_URL_2/api/docs",
  "curl $KITTYCLAW_API_URL/api/$SECRET",
  "curl $api/api/docs",
  "api=https://example.com; curl $api/api/docs",
  `KITTYCLAW_API_URL=https://example.com; ${get}`,
  `http_proxy=example.com ${get}`,
  `./${get}`,
  ...["https://example.com", "-o notes.md", "-so notes.md", "-K settings", "-L", "-x example.com", "-X", "-H @.env"]
    .concat(["-d @.env", "-d '@.env'", '-d "{$(cat .env)}"', '-d "{`id`}"', '-d "{$SECRET}"', "-d {a,-O}"])
    .concat(["-w '%output{notes.md}'", "> notes.md", "| sh", "&& touch a", "; touch a", "\ntouch a", "&", "-d '{"])
    .map((more) => `${get} ${more}`),
  `(${get})`,
])("anything else is left to the profile: %s", (script) => {
  expect(isPlainCurl(script)).toBe(false);
});
