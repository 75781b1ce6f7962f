// Dates and numbers in the system's locale, and addresses.

import { once } from "./parts/once";
import type { Timestamp } from "./protocol.gen";

const whole = once(() => new Intl.NumberFormat());
const shares = once(() => new Intl.NumberFormat(undefined, { style: "percent" }));
const tenths = (unit: string) =>
  once(
    () => new Intl.NumberFormat(undefined, { style: "unit", unit, unitDisplay: "narrow", maximumFractionDigits: 1 }),
  );
const seconds = tenths("second");
const minutes = tenths("minute");
const times = once(() => new Intl.DateTimeFormat(undefined, { timeStyle: "medium" }));
const moments = once(() => new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" }));
const minutely = once(() => new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" }));

export const number = (value: number) => whole().format(value);
export const percent = (fraction: number) => shares().format(fraction);
export const time = (at: Timestamp) => times().format(at);
export const moment = (at: Timestamp) => moments().format(at);
export const dayAndTime = (at: Timestamp) => minutely().format(at);

export function duration(milliseconds: number): string {
  if (milliseconds < 100) return `<${seconds().format(0.1)}`;
  return milliseconds < 60_000 ? seconds().format(milliseconds / 1000) : minutes().format(milliseconds / 60_000);
}

const INSTANT_WITH_ZONE = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/;

/** A service's text as it is, unless it is a time written for machines. */
export function readable(text: string): string {
  const at = INSTANT_WITH_ZONE.test(text) ? Date.parse(text) : Number.NaN;
  return Number.isNaN(at) ? text : moment(at);
}

/** The host that an address really leads to. One that cannot be read is given whole. */
export function host(address: string): string {
  try {
    return new URL(address).host || address;
  } catch {
    return address;
  }
}
