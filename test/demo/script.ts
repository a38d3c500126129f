import { setTimeout as sleep } from "node:timers/promises";
import {
  type Answer,
  bash,
  type ModelRequest,
  report,
  type ScriptedModel,
  useTool,
  write,
} from "../support/scripted-model.ts";
import { fixTitle, questionTitle, renameTitle } from "./sample-board.ts";
import { discountTest } from "./sample-repository.ts";

const label = "_Scripted demo: no model wrote this, and its cost is made up._";

/** What the stand-in for the model says. The pause before each answer lets a person watch the transcript arrive. */
export function scriptModel(model: ScriptedModel, pauseMs: number): void {
  const paced = (answer: Answer) => () => sleep(pauseMs, answer, { ref: false });

  const fix = [
    useTool("Read", { file_path: "src/basket.js" }, "I'll see how the total is worked out."),
    write("test/discount.test.js", discountTest, "Nothing rounds the discounted amount. First, a test that shows it."),
    bash("node --test"),
    useTool(
      "Edit",
      {
        file_path: "src/basket.js",
        old_string: "subtotal(items) * (1 - discountPercent / 100)",
        new_string: "Math.round((subtotal(items) * (100 - discountPercent)) / 100)",
      },
      "It fails with 849.15, as the ticket says. I'll round once, at the end.",
    ),
    bash("node --test && git add src test && git commit -m 'Round discounted totals to whole cents'"),
    report(`\`total\` now rounds once, after the discount. A new test covers 15% off 999.\n\n${label}`, {
      concerns: ["Half a cent rounds up, in the shop's favour. Say so if it should go the customer's way."],
      followUps: [{ title: "Refuse a discount above 100%", description: "It gives a negative total." }],
    }),
  ];
  const question = [
    useTool("Grep", { pattern: "tax", "-i": true }, "I'll look for a tax rate in the repository."),
    report(
      `Which tax rate applies, and does it come before or after the discount? The repository does not say.\n\n${label}`,
      {
        outcome: "blocked",
      },
    ),
  ];
  const rename = [
    bash("git mv public/index.html public/home.html && node --test && git commit -m 'Rename the front page'"),
    report(`Renamed the page. No code refers to it, and the tests pass.\n\n${label}`),
    // The repair, once the rename has been reverted.
    report(`The host serves only \`index.html\`. Can it be set to serve \`home.html\`?\n\n${label}`, {
      outcome: "blocked",
    }),
  ];
  const approve = (summary: string) =>
    useTool("StructuredOutput", { verdict: "approve", summary: `${summary}\n\n${label}` });
  const review = [
    useTool("Read", { file_path: "src/basket.js" }, "I'll read the function as it now stands."),
    approve("It rounds once, at the end, and the new test has the ticket's own figures."),
  ];

  model.script(isReview, review.map(paced));
  model.script(isReview, [], paced(approve("It does what the ticket asks, and the checks pass.")));
  model.script(renameTitle, rename.map(paced));
  model.script(fixTitle, fix.map(paced));
  model.script(questionTitle, question.map(paced));
  model.script("", [], (request) => paced(answerVisitor(request))());
}

const isReview = ({ body }: ModelRequest) => JSON.stringify(body.tools).includes("request_changes");

/** Whatever a visitor asks for, the script can only leave a note. */
function answerVisitor({ latest }: ModelRequest): Answer {
  const message = "Leave a note from the demo";
  if (latest.includes(`] ${message}`))
    return report(`Left a line in NOTES.md. A real model would do the work.\n\n${label}`);
  return bash(
    `date >> NOTES.md && git add NOTES.md && git commit -m '${message}'`,
    "I am a script and cannot read the ticket, so I'll commit a note.",
  );
}
