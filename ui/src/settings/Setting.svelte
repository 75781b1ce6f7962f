<!-- One line of a card in Settings. `children` are its buttons, and `below` is what they lead to. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  type Props = { title: string; text: string; path?: string; children?: Snippet; below?: Snippet };
  const { title, text, path, children, below }: Props = $props();
</script>

<div class="setting stack">
  <div class="row">
    <div class="grow">
      <h2>{title}</h2>
      <p class="quiet" dir="auto">{text}</p>
      {#if path}
        <code>{path}</code>
      {/if}
    </div>
    {#if children}
      <div class="row">{@render children()}</div>
    {/if}
  </div>
  {@render below?.()}
</div>

<style>
  .setting {
    gap: 8px;
    padding: 13px 16px;
  }

  .row {
    flex-wrap: wrap;
  }

  .grow {
    flex-basis: 240px;
  }

  code {
    font-size: 12px;
  }
</style>
