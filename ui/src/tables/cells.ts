// How a table's cells read, sort and match.

import { dayAndTime } from "../format";
import { m } from "../messages";
import { once } from "../parts/once";
import type { ColumnKind, Table } from "../protocol.gen";

export type Sort = { column: number; descending: boolean };

const collator = once(() => new Intl.Collator(undefined, { numeric: true, sensitivity: "base" }));
const days = once(() => new Intl.DateTimeFormat(undefined, { dateStyle: "medium" }));
const DECIMAL = /^[-+]?\d+(\.\d+)?$/;

/** A bare day would be read as midnight in UTC, which is the day before in the Americas. */
const instant = (cell: string) => Date.parse(cell.includes("T") ? cell : `${cell}T00:00`);

/** Numbers stay as the service wrote them, since many are ids or years. */
export function cellText(cell: string, kind: ColumnKind): string {
  if (kind === "number") return cell || m.table.unknown;
  const at = kind === "date" && cell ? instant(cell) : Number.NaN;
  return Number.isNaN(at) ? cell : cell.includes("T") ? dayAndTime(at) : days().format(at);
}

/** The places of the rows, in order. Those with no value come last in either direction. */
export function sorted({ columns, rows }: Table, sort: Sort | null): number[] {
  const places = rows.map((_, place) => place);
  if (!sort) return places;
  const cells = rows.map((row) => row[sort.column] ?? "");
  const kind = columns[sort.column]?.kind;
  // Some services send their numbers as text.
  const isNumber = kind === "number" || cells.every((cell) => !cell || DECIMAL.test(cell));
  const values = kind === "date" ? cells.map(instant) : isNumber ? cells.map(Number) : [];
  // Two long ids can be the same float.
  const compare = (a: number, b: number) =>
    (values[a] ?? 0) - (values[b] ?? 0) || collator().compare(cells[a] ?? "", cells[b] ?? "");
  const filled = places.filter((place) => cells[place]);
  filled.sort(sort.descending ? (a, b) => compare(b, a) : compare);
  return filled.concat(places.filter((place) => !cells[place]));
}

/** Without case or accents. */
export const folded = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

/** For each row, the text in which a filter's words are looked for. */
export const searchable = ({ columns, rows }: Table) =>
  rows.map((row) => folded(columns.map(({ kind }, at) => cellText(row[at] ?? "", kind)).join("\n")));

/** Whether it is too long for one line of a table in the conversation. */
export const isLongCell = (cell: string) => cell.length > 40;
