import { Plus } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useCommands } from "../commands/registry.ts";
import { Button, type ButtonProps } from "../ui/Button.tsx";

const NewBoardDialog = lazy(() => import("./NewBoardDialog.tsx"));

export function NewBoardButton({ offersCommand = false, ...button }: ButtonProps & { offersCommand?: boolean }) {
  const [isOpen, setOpen] = useState(false);
  useCommands("Home", [offersCommand && { title: "New board", action: () => setOpen(true) }]);
  return (
    <>
      <Button icon={Plus} {...button} aria-haspopup="dialog" onClick={() => setOpen(true)} />
      <Suspense>{isOpen && <NewBoardDialog close={() => setOpen(false)} />}</Suspense>
    </>
  );
}
