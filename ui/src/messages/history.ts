import { number } from "../format";
import type { ConversationFormat, HitTarget, TurnsLeft } from "../protocol.gen";
import { changes, plural } from "./grammar";

const stillQueued = (n: number) =>
  `${changes(n)} ${plural(n, "is", "are")} in the outbox, and will still go out unless you cancel ${plural(n, "it", "them")} in Changes.`;

export const history = {
  branches: {
    edit: "Edit message",
    editing: "Edited message",
    send: "Send again",
    retry: "Try this answer again",
    label: "Branches of this message",
    previous: "Previous branch",
    next: "Next branch",
    place: (place: number, all: number) => `${number(place)} of ${number(all)}`,
    resendTitle: "Send this message again?",
    left: ({ sent, queued, remote }: TurnsLeft) =>
      [
        sent > 0 &&
          `${changes(sent)} went out after this message. Sending it again does not undo ${plural(sent, "that", "them")}: use Undo in Changes for that.`,
        queued > 0 && stillQueued(queued),
        remote && "A remote agent works outside Docket’s review, and may do the same work a second time.",
      ].filter((sentence) => sentence !== false),
    cancelsReview: "What waits for your decision here is cancelled, and none of it is sent.",
    switchTitle: "Go to the other branch?",
    switch: "Go to that branch",
    stay: "Stay here",
    later: "Show later",
  },

  copy: {
    rich: "Copy answer",
    markdown: "Copy as Markdown",
  },

  shelves: {
    pinned: "Pinned",
    archived: "Archived",
    pin: "Pin",
    unpin: "Unpin",
    archive: "Archive",
    unarchive: "Take out of the archive",
    export: { markdown: "Export as Markdown…", json: "Export as JSON…" } satisfies Record<ConversationFormat, string>,
    undo: "Undo",
    undoThis: (what: string) => `Undo: ${what}`,
    wasArchived: (title: string) => `Archived “${title}”`,
    wasDeleted: (title: string, queued: number) => `Deleted “${title}”${queued > 0 ? `. ${stillQueued(queued)}` : ""}`,
    saved: (file: string) => `Saved as ${file}`,
  },

  search: {
    title: "Search",
    keys: (isMac: boolean) => (isMac ? "⌘ K" : "Ctrl K"),
    label: "Search, or type a command",
    results: "Results and commands",
    commands: "Commands",
    recent: "Recent conversations",
    kinds: {
      conversation: "Conversations",
      message: "Messages",
      change: "Changes",
      record: "Saved records",
      result: "Results from services",
    } satisfies Record<HitTarget["type"], string>,
    otherBranch: "Other branch",
    searching: "Searching…",
    nothing: (query: string) => `Nothing matches “${query}”.`,
    found: (n: number) => `${number(n)} ${plural(n, "result", "results")}`,
    more: "These are the newest matches. Add a word to find older ones.",
    ofConversation: (action: string) => `This conversation: ${action}`,
    section: (name: string) => `Settings: ${name}`,
    theme: (name: string) => `Theme: ${name}`,
    backUp: "Back up this workspace…",
    restore: "Restore a backup…",
    exportWorkspace: "Export the workspace…",
  },

  backup: {
    title: "Backup",
    text: "Your conversations, changes and saved records in one file, without keys or sign-ins. It is not encrypted.",
    backUp: "Back up…",
    backingUp: "Backing up…",
    restore: "Restore…",
    restored: "The backup is restored. Nothing was sent.",
    held: (n: number) => `${changes(n)} from the outbox ${plural(n, "waits", "wait")} for your review in Changes.`,
    unknown: (n: number) =>
      `${changes(n)} may have been sent since the backup. Check ${plural(n, "it", "them")} in Changes.`,
    kept: "To go back, restore this file. Docket keeps it for up to 14 days:",
  },
};
