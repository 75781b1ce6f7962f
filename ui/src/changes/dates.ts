// When a change happened, in words.

import { dayAndTime } from "../format";
import { m } from "../messages";
import { once } from "../parts/once";
import type { Timestamp } from "../protocol.gen";

const hours = once(() => new Intl.DateTimeFormat(undefined, { timeStyle: "short" }));
const days = once(() => new Intl.DateTimeFormat(undefined, { dateStyle: "full" }));

/** Through the calendar, since a day is not always 24 hours long. */
export function midnight(at: Timestamp, daysLater = 0): Timestamp {
  const date = new Date(at);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysLater).getTime();
}

export const hour = (at: Timestamp) => hours().format(at);

/** The time, with the date unless it is on the day of `reference`. */
export const stamp = (at: Timestamp, reference: Timestamp) =>
  midnight(at) === midnight(reference) ? hour(at) : dayAndTime(at);

/** The same inside a sentence: "at 14:32". */
export const when = (at: Timestamp, reference: Timestamp) =>
  m.changes.at(stamp(at, reference), midnight(at) === midnight(reference));

export function dayName(day: Timestamp, now: Timestamp): string {
  if (day === midnight(now)) return m.sidebar.days.today;
  return day === midnight(now, -1) ? m.sidebar.days.yesterday : days().format(day);
}
