import type { Answer } from "../conversation/rows";
import type { CallView } from "../protocol.gen";

/** More lists than this in one step are the model's working, and not its answer. The engine tells the model so. */
const MOST = 2;

/**
 * The lists that go under an answer: those of the step just before it, if it ends its turn and the turn has no other
 * table. `steps` are the turn's earlier answers.
 */
export function listsUnder(answer: Answer, steps: Answer[]): CallView[] {
  if (answer.state !== "complete" || answer.calls.length > 0) return [];
  const lists = steps.at(-1)?.calls.filter(({ table }) => table && table.rows > 1) ?? [];
  if (lists.length === 0 || lists.length > MOST) return [];
  const hasTable =
    steps.some(({ calls }) => calls.some(({ table }) => table?.made)) ||
    answer.blocks.some((block) => block.includes("<table"));
  return hasTable ? [] : lists;
}
