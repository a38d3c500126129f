const problemTypes = {
  "malformed-request": [400, "The request cannot be read"],
  "invalid-input": [422, "A field is not valid"],
  "idempotency-key-reused": [422, "The Idempotency-Key belongs to another request"],
  unauthenticated: [401, "No valid credential"],
  forbidden: [403, "Not allowed"],
  "cross-site-request": [403, "The request came from another site"],
  "not-found": [404, "Not found"],
  "method-not-allowed": [405, "The route does not take this method"],
  conflict: [409, "The request conflicts with the current state"],
  "lease-lost": [409, "The run no longer holds its lease"],
  "wrong-repository": [409, "The runner is beside another repository"],
  "runner-too-old": [409, "The runner is too old for this Signalbox"],
  "stale-revision": [412, "Someone else changed it first"],
  "too-large": [413, "The request is too large"],
  "rate-limited": [429, "Too many requests"],
  internal: [500, "Signalbox failed"],
  "not-configured": [503, "Signalbox has no admin secret"],
  unavailable: [503, "Signalbox is not available just now"],
} as const;
export type ProblemName = keyof typeof problemTypes;

export interface FieldError {
  field: string;
  message: string;
}

/** RFC 9457 problem details. */
export interface Problem {
  type: string;
  title: string;
  status: number;
  detail: string;
  errors?: FieldError[];
  /** For `lease-lost`: the state that the run ended in. */
  reason?: string;
  /** Also sent as `Retry-After`. */
  retryAfterSeconds?: number;
}

export const problemType = (name: ProblemName) => `urn:signalbox:problem:${name}`;

/** An expected "no", on the server and in the client alike. */
export class Refusal extends Error {
  override name = "Refusal";
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.detail);
    this.problem = problem;
  }

  is(name: ProblemName): boolean {
    return this.problem.type === problemType(name);
  }
}

export function refuse(name: ProblemName, detail: string, more?: Partial<Problem>): Refusal {
  const [status, title] = problemTypes[name];
  return new Refusal({ type: problemType(name), title, status, detail, ...more });
}

export function refuseFields(errors: FieldError[]): Refusal {
  return refuse("invalid-input", errors.map(({ field, message }) => `${field}: ${message}`).join("\n"), { errors });
}

export const refuseField = (field: string, message: string) => refuseFields([{ field, message }]);

/** A reply or a refusal in a form that crosses RPC, where an error would lose its fields. */
export type Result<Value> = { ok: true; value: Value } | { ok: false; problem: Problem };

export function resultOf<Value>(work: () => Value | Refusal): Result<Value> {
  try {
    const value = work();
    return value instanceof Refusal ? { ok: false, problem: value.problem } : { ok: true, value };
  } catch (error) {
    if (error instanceof Refusal) return { ok: false, problem: error.problem };
    throw error;
  }
}

export function unwrap<Value>(result: Result<Value>): Value {
  if (!result.ok) throw new Refusal(result.problem);
  return result.value;
}
