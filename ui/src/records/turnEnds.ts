import type { Row } from "../conversation/rows";
import type { EntryId, Item } from "../protocol.gen";

/** `answer` is the turn's last. */
export type TurnEnd = { answer: EntryId; isBriefing: boolean; isLast: boolean };

/** By the key of its last row, each turn that may have been about a record. */
export function turnEnds(items: Item[], rows: Row[]): Map<string, TurnEnd> {
  const turns: { answer?: EntryId; isBriefing?: boolean; hasRecords?: boolean }[] = [];
  for (const { id, body } of items) {
    if (body.type === "message") turns.push({});
    const turn = turns.at(-1);
    if (body.type !== "answer" || !turn) continue;
    turn.answer = id;
    for (const { tool, connection, state, change } of body.calls) {
      turn.isBriefing ||= connection === null && tool === "prepare_briefing" && state === "done";
      // A read that was run from a form is on screen already.
      turn.hasRecords ||= change ? change.record !== null : connection !== null && !body.direct;
    }
  }

  const ends = new Map<string, TurnEnd>();
  let place = -1;
  for (const [index, row] of rows.entries()) {
    if (row.type === "message") place++;
    const [next, { answer, isBriefing = false, hasRecords }] = [rows[index + 1], turns[place] ?? {}];
    if ((!next || next.type === "message") && answer !== undefined && (isBriefing || hasRecords)) {
      ends.set(row.key, { answer, isBriefing, isLast: !next });
    }
  }
  return ends;
}
