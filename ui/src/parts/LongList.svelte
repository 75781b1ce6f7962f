<!-- Rows with lines between them. Many rows scroll in a frame of their own, which draws only those in sight. -->
<script lang="ts" generics="Row">
  import type { Snippet } from "svelte";
  import { Virtualizer } from "virtua/svelte";

  const MOST_DRAWN = 60;

  /** Each row is an `li`. `children` gets its index too. */
  type Props = { label: string; rows: Row[]; key: (row: Row) => number; children: Snippet<[Row, number]> };
  const { label, rows, key, children: line }: Props = $props();
</script>

{#if rows.length <= MOST_DRAWN}
  <ol class="divided">
    {#each rows as row, index (key(row))}
      {@render line(row, index)}
    {/each}
  </ol>
{:else}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, also from the keyboard) -->
  <!-- biome-ignore lint/a11y/noNoninteractiveTabindex: as above -->
  <!-- biome-ignore lint/a11y/useSemanticElements: an ol cannot hold the boxes that place its rows -->
  <div role="list" tabindex="0" aria-label={label}>
    <Virtualizer data={rows} getKey={key} itemProps={() => ({ role: "none" })}>
      {#snippet children(row, index)}
        {@render line(row, index)}
      {/snippet}
    </Virtualizer>
  </div>
{/if}

<style>
  div {
    height: max(100vh - 430px, 240px);
    overflow: hidden auto;
    outline-offset: -2px;
  }

  div > :global(div > div > li) {
    list-style: none;
    border-bottom: 1px solid var(--line);
  }
</style>
