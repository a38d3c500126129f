import * as fc from "fast-check";
import { expect, test } from "vitest";
import { openUntil, plan } from "../../../durable-objects/workspace/publishing/rules.ts";
import { revealed } from "../../../protocol/publishing-words.ts";
import { QueueRules } from "../../../protocol/queues.ts";
import { iso, MINUTE, SECOND } from "../../../protocol/time.ts";

/** Every generated time lies on this grid, so trying each of its points is trying everything. */
const STEP = 15 * MINUTE;

/** Each with a moment at which its clocks change: by an hour, by half of one, at midnight, or by a whole day. */
const clockChanges = [
  ["UTC", "2027-01-01T00:00Z"],
  ["Asia/Kathmandu", "2027-01-01T00:00Z"],
  ["Europe/Paris", "2027-03-28T01:00Z"],
  ["Europe/Paris", "2027-10-31T01:00Z"],
  ["America/Havana", "2024-03-10T05:00Z"],
  ["America/Santiago", "2024-04-07T03:00Z"],
  ["Australia/Lord_Howe", "2024-10-05T15:30Z"],
  ["Pacific/Apia", "2011-12-30T10:00Z"],
];

const clocks = new Map(
  clockChanges.map(([timeZone]) => [
    timeZone,
    new Intl.DateTimeFormat("en-GB", { timeZone, dateStyle: "short", timeStyle: "short" }),
  ]),
);

function isAllowed({ timeZone, minGapSeconds, maxPerDay, hours }, past, at) {
  const wall = (time) => clocks.get(timeZone).format(time).split(", ");
  const [date, clock] = wall(at);
  if (minGapSeconds > 0 && past.some(({ endedAt }) => at - endedAt < minGapSeconds * SECOND)) return false;
  if (hours && [hours.from <= clock, clock < hours.to].filter(Boolean).length < (hours.from < hours.to ? 2 : 1))
    return false;
  return maxPerDay === null || past.filter(({ startedAt }) => wall(startedAt)[0] === date).length < maxPerDay;
}

function planByTrying(rules, past, waiting, from) {
  const [released, slots] = [[...past], []];
  for (let at = from; slots.length < waiting.length; ) {
    const item = waiting.find(({ id, notBefore }) => (notBefore ?? at) <= at && !slots.some((slot) => slot.id === id));
    if (item && isAllowed(rules, released, at)) {
      slots.push({ id: item.id, at });
      released.push({ startedAt: at, endedAt: at });
    } else at += STEP;
  }
  return slots;
}

const steps = (min, max) => fc.integer({ min, max }).map((count) => count * STEP);
// Clocks change in the small hours, so those come up more often.
const clock = fc.oneof(steps(0, 95), steps(0, 14)).map((ms) => iso(ms).slice(11, 16));

const situations = fc
  .record({
    change: fc.constantFrom(...clockChanges),
    leadMs: steps(-8, 150),
    gapMs: fc.oneof(fc.constant(0), steps(1, 110)),
    maxPerDay: fc.option(fc.integer({ min: 1, max: 3 }), { freq: 3 }),
    hours: fc.option(
      fc.record({ from: clock, to: clock }).filter(({ from, to }) => from !== to),
      { freq: 4 },
    ),
    past: fc.array(fc.record({ agoMs: steps(2, 250), tookMs: steps(0, 2) }), { maxLength: 4 }),
    delays: fc.array(fc.option(steps(-10, 200), { freq: 2 }), { minLength: 1, maxLength: 5 }),
  })
  .map(({ change: [timeZone, changesAt], leadMs, gapMs, maxPerDay, hours, past, delays }) => {
    const from = Date.parse(changesAt) - leadMs;
    return {
      from,
      rules: { timeZone, minGapSeconds: gapMs / SECOND, maxPerDay, hours },
      past: past.map(({ agoMs, tookMs }) => ({ startedAt: from - agoMs, endedAt: from - agoMs + tookMs })),
      waiting: delays.map((delayMs, id) => ({ id, notBefore: delayMs === null ? null : from + delayMs })),
    };
  });

test("the plan is what trying every moment in turn gives, also while the clocks change", async () => {
  await fc.assert(
    fc.property(situations, ({ rules, past, waiting, from }) => {
      const planned = [...plan(rules, past, waiting, from)].map(({ id, at }) => ({ id, at }));
      expect(planned).toEqual(planByTrying(rules, past, waiting, from));
    }),
    { numRuns: 400 },
  );
});

test("a release that starts as late as it is allowed to keeps every rule", async () => {
  await fc.assert(
    fc.property(situations, ({ rules, past, waiting, from }) => {
      const [{ at }] = plan(rules, past, waiting, from);
      const until = Math.min(openUntil(rules, at), at + 100 * STEP);
      expect(until).toBeGreaterThan(at);
      const dayOf = (time) => clocks.get(rules.timeZone).format(time).slice(0, 10);
      expect(isAllowed(rules, past, until - 1)).toBe(true);
      if (rules.maxPerDay !== null) expect(dayOf(until - 1)).toBe(dayOf(at));
    }),
    { numRuns: 200 },
  );
});

test("hours that a clock change skips open when the clock jumps, and each slot names what held it", () => {
  const rules = QueueRules.parse({ timeZone: "Europe/Paris", maxPerDay: 1, hours: { from: "02:30", to: "04:00" } });
  const waiting = [1, 2].map((id) => ({ id, notBefore: null }));
  const slots = [...plan(rules, [], waiting, Date.parse("2027-03-27T12:34:56Z"))];
  expect(slots.map(({ at, heldBy }) => [iso(at), heldBy])).toEqual([
    ["2027-03-28T01:00:00.000Z", ["hours"]],
    ["2027-03-29T00:30:00.000Z", ["daily-limit", "hours"]],
  ]);
});

test("what a reader would not see is named, and emoji and ordinary letters are left alone", () => {
  expect(revealed("a\u200bb\u202ec\u00a0d\re\u{e0041}\u3164")).toBe(
    "a⟨U+200B⟩b⟨U+202E⟩c⟨U+00A0⟩d⟨U+000D⟩e⟨U+E0041⟩⟨U+3164⟩",
  );
  const plain = "Café 東京 👩🏽‍🚀 ❤️ 1️⃣\n  مرحبا";
  expect(revealed(plain)).toBe(plain);
  expect(revealed("😀\ufe01\u{e0100}")).toBe("😀⟨U+FE01⟩⟨U+E0100⟩");
});
