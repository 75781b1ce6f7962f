import { shell } from "../backend";
import { m } from "../messages";
import { app } from "../shell/app.svelte";
import type { Workspace } from "../shell/workspace.svelte";

export async function backUp(workspace: Workspace) {
  await workspace.flush();
  const file = await shell("back_up");
  if (file) workspace.doings.add({ text: m.shelves.saved(file) });
}

export function restore() {
  return app.open(async () => {
    const restored = await shell("restore_backup");
    if (restored) app.workspace?.showSettings({ section: "data", restored });
  });
}
