import { useQuery } from "@tanstack/react-query";
import type { Classifier } from "../../protocol/classifier.ts";
import { change, read } from "../api/queries.ts";
import { useBoardOptions } from "../boards/options.ts";
import { AdminForm } from "../ui/AdminForm.tsx";
import { Input, Select } from "../ui/Field.tsx";
import type { Fields } from "../ui/Form.tsx";
import { Pending } from "../ui/Pending.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { TrafficFacts } from "../ui/TrafficFacts.tsx";

export function ClassifierForm() {
  const query = useQuery(read("getClassifier", {}));
  return (
    <>
      <SectionHead title="Classifier">
        A model with no tools picks the board for a message that fits none. The message still waits for a person.
      </SectionHead>
      <Pending query={query} />
      {query.data && <Settings {...query.data} />}
    </>
  );
}

const save = (fields: Fields) =>
  change("updateClassifier", {
    board: fields.text("board") || null,
    model: fields.text("model") || null,
    dailyRuns: fields.number("dailyRuns"),
  });

function Settings({ board, model, dailyRuns, runsToday, traffic }: Classifier) {
  const boards = useBoardOptions("None: it is off", board ?? undefined);
  return (
    <>
      <div className="panel padded">
        <AdminForm onSubmit={save}>
          <Select
            name="board"
            label="Runs on"
            options={boards}
            defaultValue={board ?? ""}
            hint="That board's runners are given the start of each such message, and its budgets pay."
          />
          <Input name="model" label="Model" defaultValue={model ?? ""} placeholder="The CLI's default" />
          <Input
            name="dailyRuns"
            label="Messages a day"
            type="number"
            defaultValue={dailyRuns}
            hint={`${runsToday} so far today.`}
            required
          />
        </AdminForm>
      </div>
      <div className="panel padded">
        <TrafficFacts traffic={traffic} />
      </div>
    </>
  );
}
