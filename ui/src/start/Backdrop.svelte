<!-- The whole window around one column, for the screens that come before a workspace. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  /** `fromTop` is for content whose height changes while the person works in it. */
  const { width, fromTop = false, children }: { width: number; fromTop?: boolean; children: Snippet } = $props();
</script>

<main>
  <div class={["stack", { fromTop }]} style:max-width="{width}px">{@render children()}</div>
</main>

<style>
  main {
    position: relative;
    display: flex;
    height: 100%;
    padding: 0 var(--gutter);
    overflow-y: auto;
    background: var(--sidebar);
    /* A note that scrolls into sight brings the buttons under it along. */
    scroll-padding-bottom: 90px;
  }

  div {
    flex: 1;
    margin: auto;
    padding-block: 32px 64px;
  }

  .fromTop {
    margin-top: 0;
    padding-block: 4vh 16px;
  }
</style>
