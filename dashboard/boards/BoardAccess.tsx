import "./board-access.css";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { readAll } from "../api/queries.ts";
import { Check } from "../ui/Check.tsx";
import { Select } from "../ui/Field.tsx";
import type { Fields } from "../ui/Form.tsx";
import { Pending } from "../ui/Pending.tsx";

export const readBoards = (fields: Fields) => (fields.text("reach") === "chosen" ? fields.list("boards", /,/) : null);

/** Chooses some boards, or with null all of them. */
export function BoardAccess({ boards }: { boards: string[] | null }) {
  const [reach, setReach] = useState(boards ? "chosen" : "all");
  const [chosen, setChosen] = useState(boards ?? []);
  const all = useQuery(readAll("listBoards", {}));
  const toggle = (slug: string) =>
    setChosen(chosen.includes(slug) ? chosen.filter((each) => each !== slug) : [...chosen, slug]);
  return (
    <>
      <Select
        name="reach"
        label="Boards"
        options={[
          ["all", "Every board, new ones too"],
          ["chosen", "Only the boards that I choose"],
        ]}
        value={reach}
        onChange={({ target }) => setReach(target.value)}
      />
      {reach === "chosen" && (
        <fieldset className="board-choice">
          <legend className="unseen">Chosen boards</legend>
          <input type="hidden" name="boards" value={chosen.join()} />
          <Pending query={all} />
          {all.data?.map(({ slug, name }) => (
            <Check key={slug} label={name} checked={chosen.includes(slug)} onChange={() => toggle(slug)} />
          ))}
        </fieldset>
      )}
    </>
  );
}
