<!-- A table with all its rows, as large as the window allows. -->
<script lang="ts">
  import { Dialog } from "bits-ui";
  import { untrack } from "svelte";
  import { titleOf } from "../conversation/rows";
  import { X } from "../icons";
  import { m } from "../messages";
  import IconButton from "../parts/IconButton.svelte";
  import type { CallView, ConversationId } from "../protocol.gen";
  import TableView from "./TableView.svelte";
  import { Viewing } from "./viewing.svelte";

  /** `shared` is that of the card which opened it. */
  type Props = { conversation: ConversationId; call: CallView; shared?: Viewing; onclose: () => void };
  const { conversation, call, shared, onclose }: Props = $props();
  const viewing = untrack(() => shared ?? new Viewing(conversation, call.id));
</script>

<Dialog.Root bind:open={() => true, onclose}>
  <Dialog.Portal>
    <Dialog.Overlay class="veil" />
    <Dialog.Content class="dialog whole-table" preventScroll={false}>
      <TableView {viewing}>
        {#snippet heading()}
          <Dialog.Title dir="auto">{viewing.table?.title || titleOf(call)}</Dialog.Title>
        {/snippet}
        {#snippet action()}
          <IconButton icon={X} label={m.common.close} onclick={onclose} />
        {/snippet}
      </TableView>
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  :global(.dialog.whole-table) {
    top: 4vh;
    display: flex;
    flex-direction: column;
    width: min(1400px, 100vw - 24px);
    max-height: 92vh;
    padding: 0;
  }
</style>
