<!-- Opens any call's list, also one that has no place in the conversation. -->
<script lang="ts">
  import { TableIcon } from "../icons";
  import { m } from "../messages";
  import type { CallView, ConversationId } from "../protocol.gen";

  const { conversation, call }: { conversation: ConversationId; call: CallView } = $props();
  let open = $state(false);
</script>

<button type="button" class="button small" onclick={() => (open = true)}>
  <TableIcon />{m.table.open(call.table?.rows ?? 0)}
</button>
{#if open}
  {#await import("./TableDialog.svelte") then { default: TableDialog }}
    <TableDialog {conversation} {call} onclose={() => (open = false)} />
  {/await}
{/if}
