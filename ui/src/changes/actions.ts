// What the person can do about a change in each state, in its conversation and on the Changes screen.

import { engine } from "../backend";
import type { Write } from "../conversation/rows";
import { m } from "../messages";
import type { ChangeId, ChangeState, ChangeView, ConversationId } from "../protocol.gen";
import type { Workspace } from "../shell/workspace.svelte";

export type Action = { kind: "undo" | "check" | "main" | "other"; word: string; run: () => Promise<unknown> };

const MAY_HAVE_LANDED: ChangeState[] = ["verified", "sent", "mismatch", "unknown"];

/** A new review stays in `from` only if that cancels nothing there. */
const placeFor = (workspace: Workspace, from: ConversationId | null) =>
  workspace.conversations.find(({ id }) => id === from)?.turn.type === "idle" ? from : null;

let stops = 0;

/** Opens the review that reverses these, unless the person stops it first. */
export async function undo(workspace: Workspace, changes: ChangeId[], from: ConversationId | null) {
  const stopsBefore = stops;
  try {
    workspace.showEnd(await engine("undo", { changes, conversation: placeFor(workspace, from) }));
  } catch (problem) {
    if (stops === stopsBefore) throw problem;
  }
}

export function stopUndo() {
  stops++;
  engine("stop_undo");
}

/** Opens a review of what was not sent of this change's review. */
export async function reviewRest(workspace: Workspace, change: ChangeId, from: ConversationId) {
  workspace.showEnd(await engine("finish_review", { change, conversation: placeFor(workspace, from) }));
}

/** Those of a review that may have changed something. The undo then lists any that it must leave alone. */
export const toUndo = (writes: Write[]) =>
  writes.filter(({ change }) => MAY_HAVE_LANDED.includes(change.state)).map(({ change }) => change.id);

export function actionsFor(workspace: Workspace, view: ChangeView, from: ConversationId | null): Action[] {
  const { id: change, state, record, can_undo, dismissed } = view;
  const drop = (word: string): Action => ({ kind: "other", word, run: () => engine("drop_change", { change }) });
  const actions: Action[] = [];

  if (state === "queued") actions.push(drop(m.common.cancel));
  if (state === "stale") {
    const run = () => {
      workspace.ticks.cameBack(change);
      return engine("review_again", { change });
    };
    actions.push(drop(m.change.drop), { kind: "main", word: m.change.reviewAgain, run });
  }
  const isOpen = (state === "unknown" || state === "mismatch") && workspace.pending.needsPerson(change);
  if (isOpen) {
    actions.push({ kind: "other", word: m.common.dismiss, run: () => engine("dismiss", { change }) });
  }
  if (state === "unknown" && record) {
    actions.push({ kind: "check", word: m.change.checkAgain, run: () => engine("check_again", { change }) });
  }
  // Where its only field did not stick, there is nothing to take back.
  if (can_undo && (state !== "mismatch" || record?.edits.length !== 1))
    actions.push({ kind: "undo", word: m.change.undo, run: () => undo(workspace, [change], from) });
  if (isOpen || (state === "failed" && !dismissed)) {
    const run = async () => workspace.showEnd(await engine("repeat", { change }));
    actions.push({ kind: "other", word: m.change.reviewAgain, run });
  }
  return actions;
}
