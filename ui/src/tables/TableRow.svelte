<!-- A table's place in the conversation. Its code and its rows are fetched when it comes near the view. -->
<script lang="ts">
  import type { CallView, ConversationId } from "../protocol.gen";

  const { conversation, call }: { conversation: ConversationId; call: CallView } = $props();

  let isNear = $state(false);

  function watch(place: HTMLElement) {
    const root = place.closest(".feed > section");
    const observer = new IntersectionObserver((seen) => (isNear ||= seen.some((it) => it.isIntersecting)), {
      root,
      rootMargin: "100% 0px",
    });
    observer.observe(place);
    return () => observer.disconnect();
  }
</script>

<div style:--rows={Math.min(call.table?.rows ?? 0, 8)} {@attach watch}>
  {#if isNear}
    {#await import("./TableCard.svelte") then { default: TableCard }}
      <TableCard {conversation} {call} />
    {/await}
  {/if}
</div>

<style>
  /* About the room that it will take, so that little moves when it arrives. */
  div:not(:has(:global(table, .empty, .note))) {
    min-height: calc(84px + var(--rows) * 33px);
  }
</style>
