<!-- Under a list to pick from: how the listing stands, and the way out. -->
<script lang="ts">
  import { m } from "../messages";
  import Busy from "./Busy.svelte";

  const { busy, remark, onclose }: { busy: boolean; remark: string; onclose: () => void } = $props();
</script>

<div class="actions">
  <div class="quiet grow" role="status">
    {#if busy}
      <Busy />
    {:else}
      {remark}
    {/if}
  </div>
  <button type="button" class="button" onclick={onclose}>{m.common.cancel}</button>
</div>
