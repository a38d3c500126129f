/** Raised only when a runner would do a job wrongly. A new kind of job needs no raise: a runner names its kinds. */
export const OLDEST_RUNNER = "0.1.0";

export const isOlder = (version: string, other: string) => version.localeCompare(other, "en", { numeric: true }) < 0;
