<script lang="ts">
  import { m } from "../messages";
  import Modal from "../parts/Modal.svelte";
  import type { ExportedWorkspace } from "../protocol.gen";

  const { exported, onclose }: { exported: ExportedWorkspace; onclose: () => void } = $props();
</script>

{#snippet list(lines: string[])}
  <ul class="card divided">
    {#each lines as line}
      <li>{line}</li>
    {/each}
  </ul>
{/snippet}

<Modal title={m.handover.exported} {onclose}>
  <p>{m.handover.exportedText}</p>
  <p><code>{exported.file}</code></p>
  {#if exported.carried.length > 0}
    <h3 class="caption">{m.handover.carried}</h3>
    <p>{m.handover.carriedText}</p>
    {@render list(exported.carried)}
  {/if}
  {#if exported.left_out.length > 0}
    <h3 class="caption">{m.handover.leftOut}</h3>
    {@render list(exported.left_out)}
  {/if}
  <div class="actions">
    <button type="button" class="button primary" onclick={onclose}>{m.common.close}</button>
  </div>
</Modal>

<style>
  li {
    padding: 9px 14px;
    font-size: 14px;
  }

  li,
  code {
    overflow-wrap: anywhere;
  }
</style>
