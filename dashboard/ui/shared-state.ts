import { useSyncExternalStore } from "react";

/** A value of which the tab has one, and which code outside any component can set. */
export function sharedState<Value>(value: Value) {
  const listeners = new Set<() => void>();
  const get = () => value;

  function set(next: Value): void {
    value = next;
    for (const listener of listeners) listener();
  }

  function subscribe(listener: () => void) {
    listeners.add(listener);
    return () => listeners.delete(listener);
  }

  return { get, set, useValue: () => useSyncExternalStore(subscribe, get) };
}
