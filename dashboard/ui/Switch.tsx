import "./switch.css";

interface SwitchProps {
  label: string;
  on: boolean;
  disabled?: boolean;
  turn: (on: boolean) => unknown;
}

export function Switch({ label, on, disabled, turn }: SwitchProps) {
  return (
    <label className="switch small">
      <span aria-hidden="true">{on ? "On" : "Off"}</span>
      <input
        type="checkbox"
        role="switch"
        aria-label={label}
        aria-checked={on}
        checked={on}
        disabled={disabled}
        onChange={({ target }) => turn(target.checked)}
      />
    </label>
  );
}
