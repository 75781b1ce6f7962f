// What the person can do with a whole conversation, from its menu and from the palette.

import type { LucideIcon } from "@lucide/svelte";
import { engine, shell } from "../backend";
import { Archive, ArchiveRestore, Download, Pin, PinOff, Trash } from "../icons";
import { m } from "../messages";
import type { ConversationFormat, ConversationSummary, Shelf } from "../protocol.gen";
import type { Workspace } from "../shell/workspace.svelte";

export type Action = { icon: LucideIcon; word: string; run: () => unknown; tone?: "wrong" };

export function actionsOn(
  workspace: Workspace,
  { id: conversation, title, shelf: from }: ConversationSummary,
): Action[] {
  const shelve = (shelf: Shelf) => engine("shelve_conversation", { conversation, shelf });

  async function archive() {
    await shelve("archived");
    workspace.doings.add({ text: m.shelves.wasArchived(title), undo: () => shelve(from) });
  }

  async function save(format: ConversationFormat) {
    const file = await shell("export_conversation", { conversation, format });
    if (file) workspace.doings.add({ text: m.shelves.saved(file) });
  }

  async function remove() {
    const wasShown = workspace.inConversation && workspace.conversation?.id === conversation;
    await workspace.flush();
    await engine("discard_conversation", { conversation });
    const queued = workspace.pending.outbox.filter((change) => change.conversation === conversation).length;
    workspace.doings.add({
      text: m.shelves.wasDeleted(title, queued),
      async undo() {
        await engine("bring_back_conversation", { conversation });
        if (wasShown) workspace.show(conversation);
      },
      expire: () => engine("delete_conversation", { conversation }),
    });
  }

  return [
    from === "pinned"
      ? { icon: PinOff, word: m.shelves.unpin, run: () => shelve("recent") }
      : { icon: Pin, word: m.shelves.pin, run: () => shelve("pinned") },
    from === "archived"
      ? { icon: ArchiveRestore, word: m.shelves.unarchive, run: () => shelve("recent") }
      : { icon: Archive, word: m.shelves.archive, run: archive },
    { icon: Download, word: m.shelves.export.markdown, run: () => save("markdown") },
    { icon: Download, word: m.shelves.export.json, run: () => save("json") },
    { icon: Trash, word: m.conversation.delete, run: remove, tone: "wrong" },
  ];
}
