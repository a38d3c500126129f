import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { limits } from "../../protocol/limits.ts";
import { bash, type ModelRequest, report, useTool, write } from "../support/scripted-model.ts";
import { test } from "./rig.ts";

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
