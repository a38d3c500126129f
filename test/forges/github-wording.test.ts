import { expect, test } from "vitest";
import { describeProposal, readProposal } from "../../durable-objects/board/issues/lesson-text.ts";
import { defuse, storable, withoutHidden } from "../../durable-objects/board/issues/wording.ts";
import type { LessonRow } from "../../durable-objects/board/lessons/schema.ts";

test.each([
  ["Ask @acme/team or owner@example.com", "Ask @·acme/team or owner@example.com"],
  ["&#64;writer &commat;writer", "&#64;·writer &commat;·writer"],
  ["Done <!-- signalbox -->", "Done <·!-- signalbox -->"],
  ["```ts\r\n@Injectable()\r\n```\r\n@writer", "```ts\n@Injectable()\n```\n@·writer"],
  ["<div>\n```\n@writer\n```", "<·div>\n```\n@writer\n```"],
  ["  ```\n```\n@writer\n```", "  ```\n```\n@·writer\n```"],
])("%j pings nobody and forges no marker", (text, expected) => {
  expect(defuse(text).replaceAll("\u2060", "·")).toBe(expected);
});

test("what GitHub hides is left out, even when it is never closed", () => {
  expect(withoutHidden("One<!-- a\nb -->\n```\n<!-- shown -->\n```\n<!-- the rest")).toBe(
    "One\n```\n<!-- shown -->\n```",
  );
});

test("words in tag characters, which only a model would read, are not stored", () => {
  expect(storable("Same here.\u{E0070}\u{E0075}\u{E0073}\u{E0068}", 100)).toBe("Same here.");
});

test("a lesson comes back from its comment unchanged, however that was saved", () => {
  const words = {
    rule: `Never ping @writer ${"at any time ".repeat(12)}again.`,
    why: "```\nRule: Another",
    appliesWhen: "",
  };
  const body = describeProposal({ ...words, author: { kind: "agent", name: "programmer" } } as LessonRow);
  expect(readProposal(body, words)).toEqual(words);
  expect(readProposal(`${body.replaceAll("\n", "\r\n").replace("Why:", "\r\nWHY :")}\r\n`, words)).toEqual(words);
  expect(readProposal(body.replace("Why:", "Rule:"), words)).toBe('it has "Rule:" twice');
  expect(readProposal("Fine by me", words)).toBe("its code block is gone");
});
