import { expect } from "vitest";
import { writeFiles } from "../support/repository.ts";
import { test } from "./command.ts";

test.for([
  ["restore folder", "folder is a folder. Name a file."],
  ["restore missing", "missing does not exist. Check the path."],
  ["automations check folder", "folder is a folder. Name a file."],
  ["runner --repo folder/file", "folder/file is a file. Name a git repository with --repo."],
])("%s names the path and what is wrong with it", async ([command, message], { machine }) => {
  await writeFiles(machine.folder, { "folder/file": "" });
  expect(await machine.signalbox(command.split(" "))).toMatchObject({ exitCode: 1, stderr: `error: ${message}` });
});
