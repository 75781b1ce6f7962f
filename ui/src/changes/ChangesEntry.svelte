<!-- The sidebar's way to the Changes screen, with the number of things that need the person. -->
<script lang="ts">
  import { number } from "../format";
  import { History } from "../icons";
  import { m } from "../messages";
  import { useWorkspace } from "../shell/workspace.svelte";
  import { toNeeds } from "./groups";

  const workspace = useWorkspace();
  const current = $derived(workspace.shown === "changes");
  const count = $derived(toNeeds(workspace.pending.needing, workspace.ticks).length);
</script>

<button type="button" class="entry" aria-current={current ? "page" : undefined} onclick={() => workspace.showChanges()}>
  <History /><span class="grow">{m.changes.title}</span>
  {#if count > 0}
    <span class="pill" data-tone="waiting" role="img" aria-label={m.changes.needing(count)}>{number(count)}</span>
  {/if}
</button>
