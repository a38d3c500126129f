import { useRef } from "react";
import { Button, type ButtonProps } from "../ui/Button.tsx";

export function FileButton({ onFiles, ...button }: ButtonProps & { onFiles: (files: File[]) => void }) {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button look="quiet" {...button} onClick={() => picker.current?.click()} />
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          // Or choosing the same file again would be no change.
          target.value = "";
        }}
      />
    </>
  );
}
