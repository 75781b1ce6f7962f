<!-- What the sidebar says of the signal and the outbox, for a window so narrow that the sidebar is out of sight. -->
<script lang="ts">
  import { Clock, CloudOff } from "../icons";
  import { m } from "../messages";
  import Pill from "../parts/Pill.svelte";
  import { useWorkspace } from "../shell/workspace.svelte";
  import { hasNoSignal } from "./signal";

  const workspace = useWorkspace();
  const waiting = $derived(workspace.pending.outbox.length);
  const noSignal = $derived(workspace.view.connections.some(hasNoSignal));
</script>

{#if waiting > 0}
  <button
    type="button"
    class="pill-button"
    aria-label={m.signal.waitingNamed(waiting)}
    onclick={() => workspace.showChanges()}
  >
    <Pill icon={noSignal ? CloudOff : Clock} tone="waiting" word={m.signal.waitingShort(waiting)} />
  </button>
{:else if noSignal}
  <button type="button" class="pill-button" onclick={() => (workspace.drawer = "sidebar")}>
    <Pill icon={CloudOff} tone="waiting" word={m.signal.none} />
  </button>
{/if}

<style>
  /* Here the title needs the room. */
  @media (width < 560px) {
    button {
      display: none;
    }
  }
</style>
