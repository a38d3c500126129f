/** For the person who runs the runner. What an agent does goes to its run's transcript instead. */
export type Logger = Record<"info" | "warn" | "error", (message: string) => void>;

export const silentLogger: Logger = { info() {}, warn() {}, error() {} };
