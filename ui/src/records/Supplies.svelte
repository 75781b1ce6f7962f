<script lang="ts">
  import { m } from "../messages";
  import type { Supply } from "../protocol.gen";

  const { supplies }: { supplies: Supply[] } = $props();
</script>

<ul>
  {#each supplies as { part, name, needed, in_stock } (part)}
    <li>
      <bdi>{name ? `${name} (${part})` : part}</bdi>
      <span class="quiet">{m.today.supply(needed, in_stock)}</span>
      {#if needed === null || in_stock === null}
        <span class="pill" data-tone="waiting">{m.today.unknown}</span>
      {:else if needed > in_stock}
        <span class="pill" data-tone="wrong">{m.today.short(needed - in_stock)}</span>
      {/if}
    </li>
  {/each}
</ul>

<style>
  li {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 10px;
    padding-block: 2px;
  }
</style>
