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

interface Answer {
  text: string;
  isChosen?: boolean;
}

interface OpenQuestionsProps {
  ticketId: number;
  name: string;
  questions: OpenQuestion[];
}

/** The answers go as one comment, and so cost one run. */
export function OpenQuestions({ ticketId: id, name, questions }: OpenQuestionsProps) {
  const { slug } = useBoard();
  const { canEdit } = useMe();
  const [answers, setAnswers] = useState<Record<number, Answer>>({});
  const given = questions.filter(({ number }) => answers[number]?.text.trim());

  async function send() {
    const body = given.map(({ number }) => `Q${number}: ${answers[number]?.text.trim()}`).join("\n\n");
    await change("createComment", { slug, id, body });
    setAnswers({});
  }

  const list = questions.map((question) => (
    <Question
      key={question.number}
      question={question}
      answer={answers[question.number] ?? { text: "" }}
      required={given.length === 0}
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
  answer: Answer;
  required: boolean;
  onAnswer?: (answer: Answer) => void;
}

function Question({ question: { number, text, choices }, answer, required, onAnswer }: QuestionProps) {
  const chosen = answer.isChosen && answer.text;
  return (
    <fieldset className="open-question" aria-label={`Q${number}`}>
      <Markdown text={`**Q${number}** ${text}`} />
      {onAnswer && (
        <>
          {[...new Set(choices)].map((choice) => (
            <Button
              key={choice}
              aria-pressed={chosen === choice}
              onClick={() => onAnswer(chosen === choice ? { text: "" } : { text: choice, isChosen: true })}
            >
              {choice}
            </Button>
          ))}
          <TextArea
            {...{ name: `q${number}`, label: `Your answer to Q${number}`, hideLabel: true, rows: 1, required }}
            placeholder={choices.length > 0 ? "Something else…" : "Your answer…"}
            value={chosen ? "" : answer.text}
            onChange={({ target }) => onAnswer({ text: target.value })}
          />
        </>
      )}
    </fieldset>
  );
}
