// Dates and numbers in the system's locale, and addresses.

import { once } from "./parts/once";
import type { Timestamp } from "./protocol.gen";

const whole = once(() => new Intl.NumberFormat());
const shares = once(() => new Intl.NumberFormat(undefined, { style: "percent" }));
const unit = (name: string, digits: number) =>
  once(
    () =>
      new Intl.NumberFormat(undefined, {
        style: "unit",
        unit: name,
        unitDisplay: "narrow",
        maximumFractionDigits: digits,
      }),
  );
const units = { millisecond: unit("millisecond", 0), second: unit("second", 1), minute: unit("minute", 1) };
const times = once(() => new Intl.DateTimeFormat(undefined, { timeStyle: "medium" }));
const moments = once(() => new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" }));

export const number = (value: number) => whole().format(value);
export const percent = (fraction: number) => shares().format(fraction);
export const time = (at: Timestamp) => times().format(at);
export const moment = (at: Timestamp) => moments().format(at);

export function duration(milliseconds: number): string {
  if (milliseconds < 100) return units.millisecond().format(Math.max(milliseconds, 0));
  if (milliseconds < 60_000) return units.second().format(milliseconds / 1000);
  return units.minute().format(milliseconds / 60_000);
}

/** The host that an address really leads to. One that cannot be read is given whole. */
export function host(address: string): string {
  try {
    return new URL(address).host || address;
  } catch {
    return address;
  }
}
