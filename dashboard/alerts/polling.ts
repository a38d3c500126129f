/** Alerts have no socket. A tab in the background reads nothing, and reads again when it comes forward. */
export const polled = { refetchInterval: 20_000 };
