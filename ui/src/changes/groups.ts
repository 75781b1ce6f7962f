import type { ChangeView, Timestamp } from "../protocol.gen";
import { midnight } from "./dates";
import { idOf, type Recorded, timeOf } from "./describe";

/** Changes that stand on one line of the Changes screen. */
export type Group = [Recorded, ...Recorded[]];
export type Day = { day: Timestamp; groups: Group[] };

function grouped(changes: Recorded[], keyOf: (change: Recorded) => string): Group[] {
  const groups = new Map<string, Group>();
  for (const change of changes) {
    const key = keyOf(change);
    const group = groups.get(key);
    if (group) group.push(change);
    else groups.set(key, [change]);
  }
  return [...groups.values()];
}

type Returns = { hasComeBack(change: ChangeView): boolean };

/** Whether it is decided on with the rest of its review, in its conversation. */
export const waitsInConversation = ({ call: { change }, conversation }: Recorded, ticks: Returns) =>
  change.state === "proposed" && conversation !== null && !ticks.hasComeBack(change);

/** The things that need the person: a review that waits is one, however many rows it has. */
export const toNeeds = (needing: Recorded[], ticks: Returns) =>
  grouped(needing, (it) => (waitsInConversation(it, ticks) ? `sheet ${it.sheet}` : `change ${idOf(it)}`));

/** The changes of each review and day, in the order of that review. The latest group comes first. */
export function bySheet(changes: Recorded[]): Group[] {
  const oldestFirst = changes.toSorted((a, b) => idOf(a) - idOf(b));
  return grouped(oldestFirst, (it) => `${it.sheet} ${midnight(timeOf(it))}`).sort(
    ([a], [b]) => timeOf(b) - timeOf(a) || idOf(b) - idOf(a),
  );
}

export function byDay(groups: Group[]): Day[] {
  const days: Day[] = [];
  for (const group of groups) {
    const [day, last] = [midnight(timeOf(group[0])), days.at(-1)];
    if (last?.day === day) last.groups.push(group);
    else days.push({ day, groups: [group] });
  }
  return days;
}
