<script lang="ts">
  import { shell } from "../backend";
  import { Check } from "../icons";
  import { m } from "../messages";
  import { confirm } from "../parts/Confirm.svelte";
  import Pill from "../parts/Pill.svelte";
  import type { Folder } from "../protocol.gen";
  import { app } from "../shell/app.svelte";
  import { useWorkspace } from "../shell/workspace.svelte";
  import Backup from "./Backup.svelte";
  import Setting from "./Setting.svelte";

  const workspace = useWorkspace();

  async function reset() {
    const { resetTitle: title, practiceText: text, resetAction: action } = m.settings;
    if (!(await confirm({ title, text, action }))) return;
    await app.open(async () => {
      await shell("reset_practice");
      app.workspace?.showSettings({ section: "data", wasReset: true });
    });
  }
</script>

{#snippet place(folder: Folder, title: string, text: string, path: string | undefined)}
  <Setting {title} {text} {path}>
    <button
      type="button"
      class="button"
      aria-label={m.settings.showFolder(title)}
      onclick={() => shell("show_folder", { folder })}
    >
      {m.settings.show}
    </button>
  </Setting>
{/snippet}

<div class="card divided">
  {@render place("workspace", m.settings.workspaceFolder, m.settings.workspaceFolderText, workspace.view.folder)}
  {@render place("data", m.settings.dataFolder, m.settings.dataFolderText, app.view?.data_folder)}
</div>
<div class="card divided">
  <Backup />
  {#if workspace.open.practice}
    <Setting title={m.settings.practice} text={m.settings.practiceText}>
      {#if workspace.settings?.wasReset}
        <span role="status"><Pill icon={Check} tone="good" word={m.settings.resetDone} /></span>
      {/if}
      <button type="button" class="button" aria-label={m.settings.resetAction} onclick={reset}>
        {m.settings.reset}
      </button>
    </Setting>
  {:else}
    <Setting title={m.handover.title} text={m.handover.text}>
      <button type="button" class="button" aria-label={m.handover.exportLabel} onclick={() => app.exportWorkspace()}>
        {m.handover.export}
      </button>
    </Setting>
  {/if}
</div>
