import type { LucideIcon } from "lucide-react";
import type { ComponentProps, MouseEvent } from "react";
import { useAction } from "./action.ts";
import { toastError } from "./toast.ts";

export interface ButtonProps extends ComponentProps<"button"> {
  look?: "primary" | "quiet" | "danger";
  icon?: LucideIcon;
  /** Names a button that shows only its icon, or whose text needs its context. */
  label?: string;
}

export function Button({ look, icon: Icon, label, children, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      className="button"
      data-look={look}
      data-icon-only={children ? undefined : ""}
      aria-label={label}
      title={label}
      {...rest}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}

/** By the second half of a double click, another row may have moved under the pointer. */
export const isSecondClick = ({ detail, nativeEvent }: MouseEvent) =>
  detail > 1 && nativeEvent instanceof PointerEvent && nativeEvent.pointerType === "mouse";

/** Runs one action at a time, and shows why it failed. While busy it keeps the focus, which `disabled` would drop. */
export function ActionButton({ action, ...rest }: ButtonProps & { action: () => Promise<unknown> }) {
  const { run, isPending } = useAction(action, toastError);
  return <Button {...rest} aria-disabled={isPending} onClick={(event) => isSecondClick(event) || run()} />;
}
