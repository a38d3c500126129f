import { type ComponentProps, useId } from "react";

export function Check({ label, hint, ...rest }: ComponentProps<"input"> & { label: string; hint?: string }) {
  const hintId = useId();
  return (
    <div className="hinted-check">
      <label className="check">
        <input type="checkbox" aria-describedby={hint && hintId} {...rest} />
        {label}
      </label>
      {hint && (
        <p id={hintId} className="soft small">
          {hint}
        </p>
      )}
    </div>
  );
}
