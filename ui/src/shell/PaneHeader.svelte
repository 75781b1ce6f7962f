<!-- The top of the main pane: its title and buttons, and under them whatever is wrong with the workspace. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { PanelLeft } from "../icons";
  import { m } from "../messages";
  import IconButton from "../parts/IconButton.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import BadDaySign from "../records/BadDaySign.svelte";
  import SignalChip from "../records/SignalChip.svelte";
  import { narrow } from "./screen";
  import { useWorkspace } from "./workspace.svelte";

  const { title, children }: { title: string; children: Snippet } = $props();
  const workspace = useWorkspace();
  const unlisted = $derived(workspace.loading.problem);
</script>

<header class={["bar", { narrow: narrow.current }]}>
  {#if narrow.current}
    <IconButton icon={PanelLeft} label={m.sidebar.show} onclick={() => (workspace.drawer = "sidebar")} />
  {/if}
  <h1 class="grow clip"><bdi>{title}</bdi></h1>
  {#if narrow.current}
    <SignalChip />
  {/if}
  {@render children()}
</header>
<BadDaySign />
{#if unlisted || workspace.banners.length > 0}
  <div class="banners">
    {#if unlisted}
      <ProblemNote
        problem={{ ...unlisted, message: `${m.sidebar.unlisted} ${unlisted.message}` }}
        onretry={() => workspace.load()}
      />
    {/if}
    {#each workspace.banners as problem}
      <ProblemNote {problem} tone="waiting" ondismiss={() => workspace.dismissed.add(problem.message)} />
    {/each}
  </div>
{/if}

<style>
  .narrow {
    padding-inline: 12px;
  }

  .banners {
    --radius-large: 0;
    display: grid;
    flex: none;
    gap: 1px;
    max-height: 35vh;
    overflow-y: auto;
  }

  .banners > :global(*) {
    padding-inline: 22px;
  }
</style>
