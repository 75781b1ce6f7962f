<script lang="ts">
  import type { LucideIcon } from "@lucide/svelte";
  import { shell } from "../backend";
  import { Folder, FolderOpen, GraduationCap, Plug } from "../icons";
  import { m } from "../messages";
  import Busy from "../parts/Busy.svelte";
  import Logo from "../parts/Logo.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import type { AppView } from "../protocol.gen";
  import { app } from "../shell/app.svelte";
  import Backdrop from "./Backdrop.svelte";

  const { view }: { view: AppView } = $props();
  const problem = $derived(app.opening.problem ?? view.problem);
</script>

{#snippet way(Icon: LucideIcon, title: string, text: string, onclick: () => void)}
  <button type="button" class="card" {onclick}>
    <span class="badge"><Icon /></span>
    <strong>{title}</strong>
    <span class="quiet">{text}</span>
  </button>
{/snippet}

<Backdrop width={820}>
  <header>
    <Logo size={52} />
    <h1>{m.start.welcome}</h1>
    <p>{m.promise}</p>
  </header>
  <div class="ways">
    {@render way(GraduationCap, m.start.practice, m.start.practiceText, () => app.open(() => shell("open_practice")))}
    {@render way(Plug, m.start.connect, m.start.connectText, () => app.connectServices())}
    {@render way(FolderOpen, m.start.file, m.start.fileText, () => app.open(() => shell("pick_workspace_file")))}
  </div>
  <p class="folder">
    <button type="button" class="link" onclick={() => app.open(() => shell("pick_workspace"))}>
      {m.start.folder}
    </button>
  </p>
  <div class="state">
    {#if app.opening.busy}
      <Busy text={m.start.opening} />
    {:else if problem}
      <ProblemNote {problem} />
    {/if}
  </div>
  {#if view.recent.length > 0}
    <section aria-label={m.start.recent}>
      <h2 class="caption">{m.start.recent}</h2>
      {#each view.recent as { name, folder } (folder)}
        <button type="button" class="entry" onclick={() => app.open(() => shell("open_recent", { folder }))}>
          <Folder />
          <span class="clip">{name}</span>
          <span class="quiet grow clip">{folder}</span>
        </button>
      {/each}
    </section>
  {/if}
</Backdrop>

<style>
  .folder {
    margin-top: 4px;
    color: var(--quiet);
    text-align: center;
  }

  header {
    display: grid;
    justify-items: center;
    margin-bottom: 20px;
    text-align: center;
  }

  h1 {
    margin: 16px 0 2px;
    font-size: 26px;
    letter-spacing: -0.015em;
  }

  header p {
    color: var(--quiet);
    font-size: 15px;
  }

  .ways {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(210px, 1fr));
    gap: 14px;
  }

  .card {
    display: flex;
    flex-direction: column;
    align-items: flex-start;
    gap: 4px;
    padding: 20px;
  }

  strong {
    margin-top: 10px;
    font-size: 15px;
  }

  .state {
    display: grid;
    min-height: 20px;
  }

  .state > :global([role="status"]) {
    justify-self: center;
  }

  h2 {
    padding: 0 11px 4px;
  }
</style>
