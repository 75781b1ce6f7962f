<script lang="ts">
  import { m } from "../messages";
  import Modal from "../parts/Modal.svelte";
  import type { ExportedWorkspace } from "../protocol.gen";

  const { exported, onclose }: { exported: ExportedWorkspace; onclose: () => void } = $props();
</script>

<Modal title={m.handover.exported} {onclose}>
  <p>{m.handover.exportedText}</p>
  <p><code>{exported.file}</code></p>
  {#if exported.left_out.length > 0}
    <h3 class="caption">{m.handover.leftOut}</h3>
    <ul class="card divided">
      {#each exported.left_out as what}
        <li>{what}</li>
      {/each}
    </ul>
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

  code {
    overflow-wrap: anywhere;
  }
</style>
