import { useRef } from "react";
import { Button, type ButtonProps } from "../ui/Button.tsx";

type FileButtonProps = ButtonProps & { isFolder?: boolean; onFiles: (files: File[]) => void };

export function FileButton({ isFolder, onFiles, ...button }: FileButtonProps) {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button {...button} onClick={() => picker.current?.click()} />
      <input
        ref={picker}
        type="file"
        {...(isFolder ? { webkitdirectory: "" } : { multiple: true })}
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
