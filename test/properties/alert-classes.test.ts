/** A title is built from a subject and from figures that pass, so which titles belong together is known beforehand. */
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { classOf } from "../../durable-objects/alerts/class.ts";
import { holds } from "./seed.ts";

const number = fc.oneof(fc.nat(12), fc.nat(999), fc.nat(9_999_999));
const moment = fc.date({ min: new Date("2020-01-01"), max: new Date("2060-01-01"), noInvalidDate: true });
const withUnit = (...units: string[]) =>
  fc.tuple(number, fc.constantFrom("", ".5"), fc.constantFrom(...units)).map((parts) => parts.join(""));
const written = (locale: string, style: Intl.DateTimeFormatOptions) => {
  const format = new Intl.DateTimeFormat(locale, { ...style, timeZone: "UTC" });
  return moment.map((date) => format.format(date));
};

const count = fc.oneof(
  number,
  number.map((each) => each.toLocaleString("en-US")),
);
const time = fc.oneof(
  moment.map((date) => date.toISOString()),
  moment.map((date) => date.toUTCString()),
  written("en-US", { dateStyle: "medium", timeStyle: "short" }),
  written("en-GB", { dateStyle: "medium", timeStyle: "medium" }),
  written("en-GB", { dateStyle: "long" }),
  written("de-DE", { day: "2-digit", month: "2-digit", year: "numeric" }),
);
const commit = fc.string({ unit: fc.constantFrom(..."0123456789abcdef"), minLength: 7, maxLength: 40 });

const complaints = [
  withUnit("s", "m", "h", " minutes", "ms", " days").map((age) => `has been silent for ${age}`),
  withUnit("%", " %", "GiB", " MB").map((amount) => `has its disk at ${amount}`),
  count.map((each) => `has ${each} ${each === 1 ? "check" : "checks"} failing`),
  time.map((each) => `has no backup since ${each}`),
  commit.map((each) => `could not deploy ${each}`),
  fc.uuid().map((each) => `lost the trace ${each}`),
  fc.tuple(number, number).map(([attempt, most]) => `did not sync (attempt ${attempt} of ${most})`),
];

const subject = fc
  .tuple(
    fc.constantFrom(
      "PR #N",
      "Issue N",
      "web-N",
      "webN",
      "10.0.0.N",
      "db.internal:N",
      "Port N",
      "/dev/sdaN",
      "GET /orders/N",
      "Node N",
    ),
    fc.oneof(fc.nat(12), fc.integer({ min: 1000, max: 65_535 })),
  )
  .map(([shape, id]) => shape.replace(/N$/, String(id)));

const complaintPair = fc.oneof(...complaints.map((each) => fc.tuple(each, each)));

test("two reports of one complaint are one class exactly when their subject is the same", async () => {
  await holds(
    fc.property(subject, subject, complaintPair, (one, other, [first, later]) => {
      expect(classOf(`${one} ${later}`)).toBe(classOf(`${one} ${first}`));
      expect(classOf(`${other} ${later}`) === classOf(`${one} ${first}`)).toBe(one === other);
    }),
    2000,
  );
});

test("different complaints about one subject are different classes", async () => {
  await holds(
    fc.property(subject, fc.tuple(...complaints), (about, all) => {
      expect(new Set(all.map((each) => classOf(`${about} ${each}`))).size).toBe(all.length);
    }),
  );
});

test("letter case and spacing make no difference, and no title is without a class", async () => {
  const title = fc.oneof(
    fc.string(),
    fc.tuple(subject, fc.oneof(...complaints)).map((parts) => parts.join(" ")),
  );
  await holds(
    fc.property(title, fc.constantFrom("  ", "\t", "\u00A0", " \r\n"), (typed, space) => {
      expect(classOf(typed)).not.toBe("");
      expect(classOf(` ${typed.toUpperCase()} `.replaceAll(" ", space))).toBe(classOf(typed));
    }),
  );
});
