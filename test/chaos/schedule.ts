import * as fc from "fast-check";

export interface Size {
  runners: number;
  tickets: number;
  seed: number;
}

/** How many tickets there are to one fault of each kind. */
const ticketsPerFault = {
  "kill workerd": 100,
  "kill a runner": 20,
  "kill a runner whose agent is working": 20,
  "cut every connection": 40,
  "lose requests": 40,
  "lose replies": 40,
};

export interface Fault {
  kind: keyof typeof ticketsPerFault;
  /** It is set off by the filing of a ticket, so that a slow machine gets no more faults than a fast one. */
  ticket: number;
  delayMs: number;
  /** How long a runner stays dead, or the network bad. */
  lastsMs: number;
  runner: number;
}

/** At least one of each kind. */
export async function scheduleFaults({ runners, tickets, seed }: Size): Promise<Fault[]> {
  const faultsOf = ([kind, share]: [Fault["kind"], number]) => {
    const count = Math.ceil(tickets / share);
    const fault = fc.record({
      kind: fc.constant(kind),
      ticket: fc.integer({ min: 1, max: tickets }),
      delayMs: fc.nat(500),
      lastsMs: fc.nat(kind.startsWith("kill") ? 5000 : 1500),
      runner: fc.nat(runners - 1),
    });
    return fc.array(fault, { minLength: count, maxLength: count });
  };
  const schedule = fc.tuple(...Object.entries(ticketsPerFault).map(faultsOf));
  return (await fc.sample(schedule, { seed, numRuns: 1, unbiased: true })).flat(2);
}
