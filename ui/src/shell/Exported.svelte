<script lang="ts">
  import { m } from "../messages";
  import Modal from "../parts/Modal.svelte";
  import type { ExportedWorkspace } from "../protocol.gen";

  const { exported, onclose }: { exported: ExportedWorkspace; onclose: () => void } = $props();
</script>

{#snippet list(title: string, lines: string[], text?: string)}
  {#if lines.length > 0}
    <section class="stack">
      <h3>{title}</h3>
      {#if text}
        <p class="quiet">{text}</p>
      {/if}
      <ul class="card divided">
        {#each lines as line}
          <li>{line}</li>
        {/each}
      </ul>
    </section>
  {/if}
{/snippet}

<Modal title={m.handover.exported} {onclose}>
  <p>{m.handover.exportedText}</p>
  <code class="raw">{exported.file}</code>
  {@render list(m.handover.carried, exported.carried, m.handover.carriedText)}
  {@render list(m.handover.leftOut, exported.left_out)}
  <div class="actions">
    <button type="button" class="button primary" onclick={onclose}>{m.common.close}</button>
  </div>
</Modal>

<style>
  section {
    --gap: 2px;
    margin-top: 4px;
  }

  ul {
    margin-top: 4px;
  }

  li {
    padding: 9px 14px;
    overflow-wrap: anywhere;
  }
</style>
