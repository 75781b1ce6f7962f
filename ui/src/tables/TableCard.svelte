<!-- A table in the conversation: its first rows, and the way to all of them. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { titleOf } from "../conversation/rows";
  import { Maximize } from "../icons";
  import { m } from "../messages";
  import IconButton from "../parts/IconButton.svelte";
  import type { CallView, ConversationId } from "../protocol.gen";
  import { isLongCell } from "./cells";
  import TableDialog from "./TableDialog.svelte";
  import TableView from "./TableView.svelte";
  import { Viewing } from "./viewing.svelte";

  const FIRST = 8;
  /** Of rows that take two lines, more would push the title out of a laptop's window once the answer follows. */
  const FIRST_WORDY = 4;

  const { conversation, call }: { conversation: ConversationId; call: CallView } = $props();
  const id = $props.id();
  const viewing = untrack(() => new Viewing(conversation, call.id));
  const isWordy = $derived(viewing.table?.rows.slice(0, FIRST).some((row) => row.some(isLongCell)));
  let enlarged = $state(false);
</script>

<section class="card" aria-labelledby={id}>
  <TableView {viewing} most={isWordy ? FIRST_WORDY : FIRST}>
    {#snippet heading()}
      <h2 {id} dir="auto">{viewing.table?.title || titleOf(call)}</h2>
    {/snippet}
    {#snippet action()}
      <IconButton icon={Maximize} label={m.table.enlarge} onclick={() => (enlarged = true)} />
    {/snippet}
    {#snippet more()}
      <button type="button" class="button plain small" onclick={() => (enlarged = true)}>
        {m.table.showAll(viewing.shown.length)}
      </button>
    {/snippet}
  </TableView>
</section>
{#if enlarged}
  <TableDialog {conversation} {call} shared={viewing} onclose={() => (enlarged = false)} />
{/if}

<style>
  section {
    overflow: hidden;
  }

  .button {
    width: 100%;
    border-top-color: var(--line);
    border-radius: 0;
    outline-offset: -2px;
  }
</style>
