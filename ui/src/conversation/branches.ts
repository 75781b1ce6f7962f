// Sending a message again and moving between branches, each after saying what that leaves behind.

import { engine } from "../backend";
import { m } from "../messages";
import { confirm } from "../parts/Confirm.svelte";
import type { ConversationId, EntryId, Spot } from "../protocol.gen";
import type { Workspace } from "../shell/workspace.svelte";
import type { Sought } from "./conversation.svelte";

const waits = (workspace: Workspace, conversation: ConversationId) =>
  workspace.conversations.some(({ id, turn }) => id === conversation && turn.type === "waiting");

/** Gives whether it was sent. */
export async function resend(
  workspace: Workspace,
  conversation: ConversationId,
  message: EntryId,
  text: string | null,
) {
  const left = m.branches.left(await engine("turns_left", { conversation, message }));
  const warnings = waits(workspace, conversation) ? [...left, m.branches.cancelsReview] : left;
  const question = { title: m.branches.resendTitle, text: warnings.join(" "), action: m.branches.send };
  if ((warnings.length > 0 && !(await confirm(question))) || workspace.isClosed) return false;
  await engine("resend", { conversation, message, text, warned: left.length > 0 });
  return true;
}

export async function goTo(
  workspace: Workspace,
  { conversation, entry, on_other_branch }: Spot,
  step?: Sought["step"],
) {
  if (on_other_branch && waits(workspace, conversation)) {
    const { switchTitle: title, cancelsReview: text, switch: action, stay: refusal } = m.branches;
    if (!(await confirm({ title, text, action, refusal })) || workspace.isClosed) return;
  }
  workspace.show(conversation);
  await workspace.conversation?.reveal({ entry, step }, on_other_branch);
}

/** Opens a conversation, on the branch that has this review if it is on another. */
export async function openReview(workspace: Workspace, conversation: ConversationId | null, entry: EntryId) {
  const spot = conversation === null ? null : await engine("locate", { conversation, entry });
  if (spot?.on_other_branch) await goTo(workspace, spot);
  else workspace.show(conversation);
}
