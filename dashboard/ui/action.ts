import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";

/** A mutation that runs one at a time. `isPending` cannot see to that, since it turns true a render too late. */
export function useAction<Input = void>(action: (input: Input) => Promise<unknown>, onError?: (error: Error) => void) {
  const running = useRef(false);
  const { mutate, ...state } = useMutation({
    mutationFn: action,
    onError,
    onSettled() {
      running.current = false;
    },
  });
  function run(input: Input) {
    if (running.current) return;
    running.current = true;
    mutate(input);
  }
  return { ...state, run };
}
