import { expect, test } from "vitest";
import { parseConfig } from "../../runner/agents/config.ts";
import { hostedIdentity } from "../../runner/git/repository.ts";
import { createSecrets, valuesIn } from "../../runner/secrets.ts";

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
  expect(parseConfig(text)).toEqual({ ...clean, commands: {}, outageSeconds: 600, mcpServers: {} });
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

test.for([
  "DATABASE_PASSWORD=s3cret-value # the live one",
  '{"database_password":"s3cret-value","port":80}',
  "database_password:\n  live: 's3cret-value'",
  "s3cret-value\n",
])("the values in %j are masked, and its names are not", (content) => {
  const secrets = createSecrets({});
  secrets.add(valuesIn(content));
  expect(secrets.mask("database_password is s3cret-value")).toBe("database_password is [masked]");
});
