import "./questions.css";
import { useState } from "react";
import { plural } from "../../protocol/words.ts";
import type { OpenQuestion } from "../../protocol/workflow.ts";
import { change } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { Markdown } from "../markdown/Markdown.tsx";
import { useMe } from "../shell/me.ts";
import { Button } from "../ui/Button.tsx";
import { TextArea } from "../ui/Field.tsx";
import { Form } from "../ui/Form.tsx";

interface OpenQuestionsProps {
  ticketId: number;
  name: string;
  questions: OpenQuestion[];
}

/** The answers go as one comment, and so cost one run. */
export function OpenQuestions({ ticketId: id, name, questions }: OpenQuestionsProps) {
  const { slug } = useBoard();
  const { canEdit } = useMe();
  const [answers, setAnswers] = useState<Record<number, string>>({});

  async function send() {
    const given = Object.entries(answers).filter(([, answer]) => answer.trim());
    if (given.length === 0) throw new Error("Choose or write an answer first.");
    const body = given.map(([number, answer]) => `Q${number}: ${answer.trim()}`).join("\n\n");
    await change("createComment", { slug, id, body });
    setAnswers({});
  }

  const list = questions.map((question) => (
    <Question
      key={question.number}
      question={question}
      answer={answers[question.number] ?? ""}
      onAnswer={canEdit ? (answer) => setAnswers({ ...answers, [question.number]: answer }) : undefined}
    />
  ));
  return (
    <section className="stack open-questions" aria-label="Open questions">
      <div>
        <h4>{plural(questions.length, "open question")}</h4>
        {canEdit && <p className="small">Answer any of them to have the {name} revised, or approve what it assumes.</p>}
      </div>
      {canEdit ? (
        <Form submit="Send answers" done="Sent" onSubmit={send}>
          {list}
        </Form>
      ) : (
        list
      )}
    </section>
  );
}

interface QuestionProps {
  question: OpenQuestion;
  answer: string;
  onAnswer?: (answer: string) => void;
}

function Question({ question: { number, text, choices }, answer, onAnswer }: QuestionProps) {
  return (
    <fieldset className="open-question" aria-label={`Q${number}`}>
      <Markdown text={`**Q${number}** ${text}`} />
      {onAnswer && (
        <>
          {[...new Set(choices)].map((choice) => (
            <Button
              key={choice}
              aria-pressed={answer === choice}
              onClick={() => onAnswer(answer === choice ? "" : choice)}
            >
              {choice}
            </Button>
          ))}
          <TextArea
            {...{ name: `q${number}`, label: `Your answer to Q${number}`, hideLabel: true, rows: 1 }}
            placeholder={choices.length > 0 ? "Something else…" : "Your answer…"}
            value={choices.includes(answer) ? "" : answer}
            onChange={({ target }) => onAnswer(target.value)}
          />
        </>
      )}
    </fieldset>
  );
}
