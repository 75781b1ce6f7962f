<!-- Says before they are approved that these changes cannot leave now. -->
<script lang="ts">
  import type { Write } from "../conversation/rows";
  import { CloudOff } from "../icons";
  import { m } from "../messages";
  import { hasNoSignal } from "../records/signal";
  import { useWorkspace } from "../shell/workspace.svelte";

  const { writes }: { writes: Write[] } = $props();
  const workspace = useWorkspace();

  const unreached = $derived(workspace.view.connections.filter(hasNoSignal).map(({ form }) => form.name));
  const held = $derived(writes.filter(({ connection }) => connection !== null && unreached.includes(connection)));
  // A record has a name only once it has been read.
  const restsOnCopy = $derived(held.some(({ change }) => change.record?.name));
</script>

{#if held.length > 0}
  <p><CloudOff />{m.signal.willWait(held.length, writes.length)} {restsOnCopy ? m.signal.restsOnCopy : ""}</p>
{/if}

<style>
  p {
    --icon: 14px;
    display: flex;
    gap: 7px;
    width: 100%;
    color: var(--waiting);
    font-weight: 500;
  }

  p > :global(svg) {
    margin-top: 2px;
  }
</style>
