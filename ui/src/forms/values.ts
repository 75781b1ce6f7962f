// From what a form holds to what is sent.

import { m } from "../messages";
import type { FormField, JsonValue } from "../protocol.gen";
import {
  defaultEntry,
  type Entries,
  type Entry,
  isMoment,
  isObject,
  type JsonObject,
  memberFields,
  membersOf,
  type Purpose,
  rowField,
  rowsOf,
} from "./entries";
import { withLineEndsOf } from "./lineEnds";

const BOXED_MOMENT = /^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d)?$/;
/** One and a half to some, and fifteen hundred to others. With a point, the zero at the end gives cause for doubt. */
const TWO_READINGS = /^\s*-?[1-9]\d{0,2}(,\d{3}|\.\d\d0)\s*$/;

/** What does not fit its field goes as typed, and the engine's check names it. */
export function toValues(fields: FormField[], entries: Entries, purpose: Purpose): JsonObject {
  const given = fields.flatMap((field) => {
    const value = toValue(field, entries.get(field.name), purpose);
    return value === undefined ? [] : [[field.name, value]];
  });
  return Object.fromEntries(given);
}

/** `undefined` leaves the field out. */
export function toValue(field: FormField, entry: Entry | undefined, purpose: Purpose): JsonValue | undefined {
  const { input, default: held, required } = field;
  const isAsItWas = entry === undefined || (purpose === "record" && entry === defaultEntry(field));
  if (isAsItWas && held !== null) return held;

  switch (input.type) {
    case "flag":
      if (typeof entry === "boolean") return entry;
      // A box that is not ticked says no, whether or not it was touched.
      return required || purpose === "question" ? false : undefined;
    case "group": {
      if (entry === undefined && !required) return undefined;
      const members = membersOf(entry);
      const fields = memberFields(field).filter(({ name }) => !isObject(held) || members.has(name));
      const value = { ...(isObject(held) ? held : {}), ...toValues(fields, members, purpose) };
      return Object.keys(value).length > 0 || required ? value : undefined;
    }
    case "list":
    case "pairs": {
      const items = rowValues(field, entry, purpose);
      if (items.length === 0 && !required && held === null) return undefined;
      return input.type === "list" ? items : Object.fromEntries(items.map(asPair));
    }
    default:
      return typeof entry === "string" || Array.isArray(entry) ? typedValue(field, entry, purpose) : undefined;
  }
}

function rowValues(field: FormField, entry: Entry | undefined, purpose: Purpose): JsonValue[] {
  return rowsOf(field, entry).flatMap((row, place) => {
    const value = toValue(rowField(field, row, place), row.entry, purpose);
    return value === undefined ? [] : [value];
  });
}

function asPair(row: JsonValue): [string, JsonValue] {
  const { name = "", value = "" } = isObject(row) ? row : {};
  return [String(name), value];
}

function typedValue(field: FormField, entry: string | string[], purpose: Purpose): JsonValue | undefined {
  const { input, default: held } = field;
  if ((typeof entry === "string" ? entry.trim() : entry).length === 0) {
    if (held === null || purpose === "tool") return undefined;
    // Left out, an emptied field would get its default back unseen.
    const canBeEmpty = Array.isArray(entry) || (input.type === "text" && input.format === null);
    return canBeEmpty || purpose === "question" ? entry : null;
  }
  if (typeof entry !== "string") return entry;
  if (input.type === "number") {
    if (TWO_READINGS.test(entry)) return entry;
    const typed = entry.replace(",", ".");
    const isExact = /^\s*-?(\d+\.?\d*|\.\d+)\s*$/.test(typed) && Math.abs(Number(typed)) <= Number.MAX_SAFE_INTEGER;
    return isExact ? Number(typed) : entry;
  }
  // `Date` would make something of nearly any text, such as "week 3".
  if (isMoment(field) && BOXED_MOMENT.test(entry)) return new Date(entry).toJSON() ?? entry;
  return typeof held === "string" ? withLineEndsOf(held, entry) : entry;
}

/** What the person must put right first, in the form's own words. The gate checks the rest. */
export function faults(fields: FormField[], entries: Entries, purpose: Purpose): string[] {
  return fields.flatMap((field) => {
    const entry = entries.get(field.name);
    const found = faultsOf(field, entry, purpose);
    return found.length === 0 && isRounded(toValue(field, entry, purpose)) ? [m.form.rounded(field.label)] : found;
  });
}

/** A number this long, such as the id of a line beside the edited one, lost digits on its way into the window. */
function isRounded(value: JsonValue | undefined): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === "object" && value !== null && Object.values(value).some(isRounded);
}

export function faultsOf(field: FormField, entry: Entry | undefined, purpose: Purpose): string[] {
  const { input, label } = field;
  if (entry === undefined && field.default !== null) return [];
  const value = toValue(field, entry, purpose);
  if (value === undefined) return field.required ? [m.form.missing(label)] : [];

  if (input.type === "group") {
    return faults(memberFields(field), membersOf(entry), purpose).map((fault) => m.form.within(label, fault));
  }
  if (input.type === "list" || input.type === "pairs") {
    const inRows = rowsOf(field, entry).flatMap((row, place) => {
      const line = rowField(field, row, place);
      // A line that was left empty is left out.
      return toValue(line, row.entry, purpose) === undefined ? [] : faultsOf(line, row.entry, purpose);
    });
    const losesOne = isObject(value) && Object.keys(value).length < rowValues(field, entry, purpose).length;
    return losesOne && inRows.length === 0 ? [m.form.sameName(label)] : inRows;
  }
  if (input.type === "number" && value !== null) {
    if (typeof value === "string" && TWO_READINGS.test(value)) return [m.form.twoReadings(label, value.trim())];
    const { whole, minimum, maximum } = input;
    const fits =
      typeof value === "number" &&
      (!whole || Number.isInteger(value)) &&
      value >= (minimum ?? value) &&
      value <= (maximum ?? value);
    return fits ? [] : [m.form.notANumber(label, whole, minimum, maximum)];
  }
  return [];
}
