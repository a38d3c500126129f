import { useMutation } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { Button } from "react-aria-components";
import { change } from "../api/queries.ts";
import { useMe } from "../shell/me.ts";
import { toastError } from "../ui/toast.ts";
import { useBoard } from "./context.ts";

/** The brake that a board's problem is about, if it is about one. */
export const brakeOf = ({ key }: { key: string }) => /^brake:(.+)/.exec(key)?.[1];

/** react-aria's button, since a press on any other would also open the card that holds it. */
export function ReleaseButton({ brake }: { brake: string }) {
  const { slug } = useBoard();
  const { mutate, isPending } = useMutation({
    mutationFn: () => change("releaseBrake", { slug, key: brake }),
    onError: toastError,
  });
  return (
    useMe().canEdit && (
      <Button className="button" isPending={isPending} onPress={() => mutate()}>
        <Play />
        Release brake
      </Button>
    )
  );
}
