// How a saved record is put into words.

import { hour } from "../changes/dates";
import { dayAndTime } from "../format";
import { inWords, isCode, namesAStatus, readable } from "../forms/choices";
import { m } from "../messages";
import { once } from "../parts/once";
import type { Fact, Field, FormField, RecordSummary, Shown, Timestamp } from "../protocol.gen";

const clockTime = { hour: "numeric", minute: "2-digit" } as const;
const thisYear = once(
  () => new Intl.DateTimeFormat(undefined, { weekday: "short", day: "numeric", month: "short", ...clockTime }),
);

const STATUS = /(status|state)$/i;
const INSTANT = /^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$/;

export const isSameDay = (at: Timestamp, now: number) => new Date(at).toDateString() === new Date(now).toDateString();

/** With no more of the date than it needs. */
function nearby(at: Timestamp, now: number): string {
  const isThisYear = new Date(at).getFullYear() === new Date(now).getFullYear();
  return isSameDay(at, now) ? hour(at) : isThisYear ? thisYear().format(at) : dayAndTime(at);
}

export const asOf = (at: Timestamp, now: number) => m.records.asOf(nearby(at, now));

/** The fields that one tap sets, with a status first. */
export function choicesOf(form: FormField[]): FormField[] {
  const choices = form.filter(({ input }) => input.type === "choice" && !input.several);
  return choices.toSorted((a, b) => Number(STATUS.test(b.name)) - Number(STATUS.test(a.name)));
}

/** Where every item has the same few texts, such as a part and its quantity. */
function asTable(items: Shown[]): Shown | undefined {
  const lines = items.map((item) => (item.type === "fields" ? item.fields : []));
  const columns = lines[0]?.map(({ label }) => label) ?? [];
  const rows = lines.map((line) =>
    line.flatMap(({ label, value }, place) => (value.type === "text" && label === columns[place] ? [value.text] : [])),
  );
  const isWhole = rows.every((row, place) => row.length === columns.length && row.length === lines[place]?.length);
  return columns.length > 0 && isWhole ? { type: "table", columns, rows } : undefined;
}

/** A choice by its label, a moment in this computer's time, and a regular list as a table. */
export function forReading(field: Field, form: FormField[]): Field {
  if (field.value.type === "list") return { ...field, value: asTable(field.value.items) ?? field.value };
  if (field.value.type !== "text") return field;
  const given = field.value.text;
  const input = form.find(({ name }) => name === field.name)?.input;
  const option = input?.type === "choice" ? readable(input.options).find(({ value }) => value === given) : undefined;
  const instant = INSTANT.test(given) ? Date.parse(given) : Number.NaN;
  const plain = namesAStatus(field.label) && isCode(given) ? inWords(given) : given;
  const text = option?.label ?? (Number.isNaN(instant) ? plain : dayAndTime(instant));
  return { ...field, value: { type: "text", text } };
}

/** A fact of a card: a code in words, and a moment in this computer's time. */
export function factText({ label, text }: Fact, now: number): string {
  const instant = INSTANT.test(text) ? Date.parse(text) : Number.NaN;
  if (!Number.isNaN(instant)) return nearby(instant, now);
  return namesAStatus(label) && isCode(text) ? inWords(text) : text;
}

export const factsOf = ({ facts, service }: RecordSummary) => [...facts.map(({ text }) => text), service];

/** As "Mark WO-002 complete" names one. */
export function isNamed({ name, facts }: RecordSummary, text: string): boolean {
  const said = text.toLowerCase();
  return [name, ...facts.map((fact) => fact.text)].some((it) => it.length > 3 && said.includes(it.toLowerCase()));
}

export function namedFirst(records: RecordSummary[], text: string): RecordSummary[] {
  const named = new Set(records.filter((record) => isNamed(record, text)));
  return [...named, ...records.filter((record) => !named.has(record))];
}
