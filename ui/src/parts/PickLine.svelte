<!-- One of the things to pick from a dialog's list. `children` go at its end. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  type Props = { title: string; description: string | null; hint?: string; onpick: () => void; children: Snippet };
  const { title, description, hint, onpick, children }: Props = $props();
</script>

<button type="button" class="entry" title={hint} onclick={onpick}>
  <span class="grow">
    <span class="clip" dir="auto">{title}</span>
    <span class="quiet clip" dir="auto">{description}</span>
  </span>
  {@render children()}
</button>

<style>
  .entry {
    padding-block: 5px;
  }

  .clip {
    display: block;
  }

  .clip:first-child {
    font-weight: 500;
  }
</style>
