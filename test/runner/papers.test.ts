import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { attachmentPath } from "../../protocol/attachment-links.ts";
import { limits } from "../../protocol/limits.ts";
import { bash, type ModelRequest, report, useTool, write } from "../support/scripted-model.ts";
import { gate, test } from "./rig.ts";

const folderIn = ({ system }: ModelRequest) => /leave it directly in (\S+)\. /.exec(system)?.[1];

test("an agent delivers a document, files and a note, and has the note in its next prompt", async ({ createRig }) => {
  const rig = await createRig({ profile: { env: ["SHOP_TOKEN"] } });
  const { api, slug } = rig;
  rig.startRunner({ env: { SHOP_TOKEN: "hunter2-hunter2" } });
  const files = [
    String.raw`printf 'caf\351 %s' "$SHOP_TOKEN" > log.txt`,
    String.raw`printf '\0\377\1' > data.bin`,
    `head -c ${limits.attachmentBytes + 1} /dev/zero > big.bin`,
    'ln -s "$OLDPWD/README.md" link.md && echo twin > twin-1 && ln twin-1 twin-2 && mkdir more',
  ];
  const id = await rig.assign([
    useTool("mcp__board__write_document", { id: 1, name: "findings", body: "# All is well" }),
    (request) => write(`${folderIn(request)}/table.csv`, "é,1\n"),
    (request) => bash(`cd ${folderIn(request)} && ${files.join(" && ")}`),
    useTool("mcp__board__write_notebook", { name: "programmer", body: "The shop shuts at noon.", ifRevision: 0 }),
    report("Delivered."),
  ]);

  const run = await rig.ended(id);
  expect(run).toMatchObject({ state: "succeeded", sandboxed: true, denials: [], change: null });
  const delivered = [];
  for (const { id: attachmentId, name, author } of (await api.listAttachments({ slug, id })).items) {
    const { content } = await api.getAttachmentContent({ slug, id: attachmentId });
    delivered.push([name, author.name, Buffer.from(content)]);
  }
  expect(delivered).toEqual([
    ["data.bin", "programmer", Buffer.from([0, 255, 1])],
    ["log.txt", "programmer", Buffer.from("café [masked]", "latin1")],
    ["table.csv", "programmer", Buffer.from("é,1\n")],
  ]);
  const leftOut = (await rig.log(run.id)).flatMap(({ text }) => /^(\S+) was not attached/.exec(text)?.[1] ?? []);
  expect(leftOut).toEqual(["big.bin", "link.md", "more", "twin-1", "twin-2"]);
  expect(await readdir(join(rig.dir, "state/attachments"))).toEqual([]);

  // On another ticket, so that only the notebook can have carried the note.
  await api.updateMember({ slug, name: "programmer", profile: { access: "read-only" } });
  const asked = rig.model.requests.length;
  const revise = useTool("mcp__board__write_document", { id, name: "findings", body: "# Still well" });
  await rig.ended(await rig.assign([revise, report("Revised.")]));
  const next = rig.model.requests[asked];
  expect(next.latest).toContain('<notebook revision="1" by="programmer">\nThe shop shuts at noon.');
  expect(folderIn(next)).toBeUndefined();
  expect(await api.getDocument({ slug, id, name: "findings" })).toMatchObject({ revision: 2, body: "# Still well" });
});

test("images pasted in a ticket, and in a comment during the run, reach the model", async ({ createRig }) => {
  const rig = await createRig({ profile: { access: "read-only" } });
  const { api, slug } = rig;
  const images = await Promise.all([180, 192].map((size) => readFile(`dashboard/public/icon-${size}.png`)));
  async function paste(content) {
    const { id } = await api.createLooseAttachment({ slug, name: "écran $(1).png", content });
    return `![shot](${attachmentPath(slug, id)})`;
  }
  const look = ({ latest }: ModelRequest) =>
    useTool("Read", { file_path: /Attachment \d+: (\/\S+)/.exec(latest)?.[1] });
  const seen = gate();
  const description = `${await paste(images[0])} ![gone](${attachmentPath(slug, 99)})`;
  const id = await rig.assign([look, seen.step, look, report("Seen both.")], { description });
  rig.startRunner();
  expect((await seen.reached).latest).toContain(images[0].toString("base64"));

  await api.createComment({ slug, id, body: `And this: ${await paste(images[1])}` });
  await rig.steered(id, "And this");
  seen.answer(useTool("Glob", { pattern: "*.md" }));
  expect(await rig.ended(id)).toMatchObject({ state: "succeeded", denials: [] });
  expect(rig.model.requests.at(-1).latest).toContain(images[1].toString("base64"));
  expect(await readdir(join(rig.dir, "state/received"))).toEqual([]);
});
