import { shell } from "../backend";
import { type Action, actionsOn } from "../conversation/actions";
import { ArchiveRestore, CalendarCheck, Download, Files, History, Settings, SquarePen, SunMoon, Undo } from "../icons";
import { m } from "../messages";
import type { Theme } from "../protocol.gen";
import { backUp, restore } from "../settings/backups";
import { sectionsOf } from "../settings/sections";
import { app } from "../shell/app.svelte";
import type { Workspace } from "../shell/workspace.svelte";

/** All that the palette can do now. */
export function commands(workspace: Workspace): Action[] {
  const { doings, summary, view } = workspace;
  const undoable = doings.all.findLast(({ undo }) => undo);
  const own = summary && workspace.inConversation ? actionsOn(workspace, summary) : [];
  return [
    undoable && { icon: Undo, word: m.shelves.undoThis(undoable.text), run: () => doings.end(undoable, "undo") },
    { icon: SquarePen, word: m.sidebar.newConversation, run: () => workspace.show(null) },
    view.operator && { icon: CalendarCheck, word: m.today.title, run: () => workspace.showRecords("today") },
    { icon: History, word: m.changes.title, run: () => workspace.showChanges() },
    { icon: Files, word: m.records.title, run: () => workspace.showRecords() },
    ...own.map((action) => ({ ...action, word: m.search.ofConversation(action.word) })),
    ...sectionsOf(view).map(([section, name]) => ({
      icon: Settings,
      word: m.search.section(name),
      run: () => workspace.showSettings({ section }),
    })),
    ...Object.entries(m.settings.themes).map(([theme, name]) => ({
      icon: SunMoon,
      word: m.search.theme(name),
      run: () => shell("set_theme", { theme: theme as Theme }),
    })),
    { icon: Download, word: m.search.backUp, run: () => backUp(workspace) },
    { icon: ArchiveRestore, word: m.search.restore, run: restore },
    !workspace.open.practice && { icon: Download, word: m.search.exportWorkspace, run: () => app.exportWorkspace() },
  ].filter((command) => !!command);
}

const wordsOf = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** Whether each word of the query starts one of the command's. */
export function fits({ word }: Action, query: string): boolean {
  const [own, typed] = [wordsOf(word), wordsOf(query)];
  return typed.length > 0 && typed.every((start) => own.some((it) => it.startsWith(start)));
}
