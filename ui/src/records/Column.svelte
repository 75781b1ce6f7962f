<!-- The scrolling column of a screen. It takes the focus, since the button that opened it may have gone. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  const { children }: { children: Snippet } = $props();
</script>

<div class="scroller" tabindex="-1" {@attach (it) => it.focus()}>
  <div class="column stack">{@render children()}</div>
</div>

<style>
  .scroller {
    flex: 1;
    padding: 20px var(--gutter) 40px;
    overflow-y: auto;
    outline: none;
  }

  .column {
    gap: 16px;
    max-width: var(--column);
    margin: 0 auto;
  }
</style>
