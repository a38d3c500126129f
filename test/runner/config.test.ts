import { expect, test } from "vitest";
import { parseConfig } from "../../runner/agents/config.ts";
import { hostedIdentity } from "../../runner/git/repository.ts";
import { createSecrets } from "../../runner/secrets.ts";
import { settingsIn } from "../../runner/settings.ts";

const clean = { setup: "npm ci", checks: ["npm test"], copy: ["app/.env"], allowedDomains: ["example.com"] };

test.for([
  ["a BOM and CRLF", `\uFEFF${JSON.stringify(clean, null, 2).replaceAll("\n", "\r\n")}\r\n`],
  ["comments and trailing commas", `// settings\n${JSON.stringify(clean).replace(/}$/, ", /* end */ }")}`],
  ["other key case", '{"Setup":"npm ci","CHECKS":["npm test"],"Copy":["app/.env"],"allowed_domains":["example.com"]}'],
  [
    "loose values",
    String.raw`{"setup":" npm ci ","checks":"npm test","copy":".\\app\\.env","allowedDomains":["https://Example.com/"],"commands":null}`,
  ],
])("signalbox.json with %s reads like a clean one", ([, text]) => {
  expect(parseConfig(text)).toEqual({ ...clean, commands: {}, outageSeconds: 600, mcpServers: {}, secretFixtures: [] });
});

test.for([
  ['{\n"setup": "a"\n"checks": []}', /line 3 .*comma expected/],
  ['{"chekcs": []}', /"chekcs" is not a setting/],
  ['{"setup": "a", "Setup": "b"}', /"setup" is given twice/],
  ['{"copy": ["a/../../.ssh"]}', /copy\[0\]: Use a path inside the repository/],
  ['{"copy": [".env*"]}', /without wildcards/],
  ['{"allowedDomains": ["*"]}', /allowedDomains\[0\]: Use a host/],
  ['{"mcpServers": {"db": {}}}', /mcpServers\.db: Give a "command" or a "url"/],
  ['{"outageCommand": "say down"}', /outageCommand: Use the name of one of "commands"/],
  ['{"outageSeconds": "10m"}', /outageSeconds: Use a whole number/],
  ["[]", /must hold an object/],
] as const)("signalbox.json %s is refused with the cause", ([text, message]) => {
  expect(() => parseConfig(text)).toThrow(message);
});

test("every spelling of a remote has one identity, with no credential in it", () => {
  const spellings = [
    "git@example.com:Team/app.git",
    "ssh://git@example.com:2222/team/app",
    "https://owner:password@example.com/team/app.git/",
  ];
  expect(spellings.map(hostedIdentity)).toEqual(spellings.map(() => "example.com/team/app"));
  expect(["/srv/app.git", "file:///srv/app.git"].map(hostedIdentity)).toEqual([null, null]);
});

function masked(file: string, text: string): string {
  const secrets = createSecrets({});
  secrets.addSettings(settingsIn(file));
  return secrets.mask(text);
}

test.for([
  "DATABASE_PASSWORD=swordfish # the live one",
  "# local\rHOST=localhost\rDB_PASS=swordfish\rPORT=80\r",
  "DATABASE_URL=postgres://app:swordfish@localhost/app",
  '{"host":"localhost","dbPassword":"swordfish","port":80}',
  "database_password:\n  live: 'swordfish'\nhost: localhost",
  "[database]\r\nhost = localhost\r\npwd = swordfish\r\n",
  "swordfish\n",
])("the password in %j is masked, and its names and plain values are not", (file) => {
  expect(masked(file, "database_password on localhost is swordfish")).toBe(
    "database_password on localhost is [masked]",
  );
});

test.for([
  "s3cret-value",
  "9f86d081884c7d65",
  "qhzkwpxnvbrtmdlsgfjc",
  "open#sesame",
  "https://example.com/T0aB1/x9Yz8Wq",
])("%s looks like a secret, so it is masked under any name", (value) => {
  expect(masked(`A=1\nVALUE="${value}"`, `It is ${value}.`)).toBe("It is [masked].");
});

test("the plain values of a settings file stay readable", () => {
  const file = [
    "NODE_ENV=development",
    "POSTGRES_PASSWORD=postgres",
    "DATABASE=shop_development",
    'NEXTAUTH_URL="http://localhost:3000/api/v1"',
    "export HOST=127.0.0.1 # loopback",
    "REGION=us-east-1",
    "TITLE='My Café'",
    "TIMEOUT=600000",
  ].join("\n");
  expect(masked(file, file)).toBe(file);
});
