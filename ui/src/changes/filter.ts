import type { m } from "../messages";
import type { ChangeState, ConversationId, Piece, Shown, Timestamp } from "../protocol.gen";
import { midnight } from "./dates";
import { factsOf, type Recorded, timeOf } from "./describe";

export type Period = keyof typeof m.filter.periods;
/** An empty text asks for nothing. `from` and `to` are days as `2027-03-04`, and both count. */
export type Filter = {
  text: string;
  state: ChangeState | "";
  connection: string;
  period: Period;
  from: string;
  to: string;
};

export const NO_FILTER: Filter = { text: "", state: "", connection: "", period: "any", from: "", to: "" };

export const isSet = ({ text, state, connection, period }: Filter) =>
  Boolean(text.trim() || state || connection || period !== "any");

/** From its first moment up to, and not with, its second. */
function bounds({ period, from, to }: Filter, now: Timestamp): [Timestamp, Timestamp] {
  // With a time and no zone, a date is read as local.
  const day = (date: string, daysLater: number) => midnight(new Date(`${date}T00:00`).getTime(), daysLater);
  const periods: Record<Period, [Timestamp, Timestamp]> = {
    any: [-Infinity, Infinity],
    today: [midnight(now), Infinity],
    yesterday: [midnight(now, -1), midnight(now)],
    week: [midnight(now, -7), Infinity],
    month: [midnight(now, -30), Infinity],
    dates: [day(from, 0) || -Infinity, day(to, 1) || Infinity],
  };
  return periods[period];
}

function texts(value: Shown): string[] {
  if (value.type === "text") return [value.text];
  if (value.type === "list") return value.items.flatMap(texts);
  return value.type === "fields" ? value.fields.flatMap(({ label, value }) => [label, ...texts(value)]) : [];
}

const oldValue = (pieces: Piece[]) => pieces.map(({ kind, text }) => (kind === "added" ? "" : text)).join("");
const searchable = new WeakMap<Recorded, string>();

function wordsOf(it: Recorded): string {
  const { title, service, change } = it.call;
  const words =
    searchable.get(it) ??
    [
      [title, service, change.record?.name, change.reason],
      factsOf(change),
      texts({ type: "fields", fields: change.fields }),
      change.record?.edits.flatMap(({ label, pieces }) => [label, oldValue(pieces)]),
    ]
      .flat()
      .join("\n")
      .toLowerCase();
  searchable.set(it, words);
  return words;
}

/** Each word must stand in the change, or in the title of its conversation. */
export function matcher(filter: Filter, now: Timestamp, titles: Map<ConversationId | null, string>) {
  const { state, connection } = filter;
  const [from, to] = bounds(filter, now);
  const words = filter.text.toLowerCase().split(/\s+/).filter(Boolean);
  return (it: Recorded): boolean =>
    (!state || it.call.change.state === state) &&
    (!connection || it.call.connection === connection) &&
    timeOf(it) >= from &&
    timeOf(it) < to &&
    words.every((word) => wordsOf(it).includes(word) || titles.get(it.conversation)?.toLowerCase().includes(word));
}
