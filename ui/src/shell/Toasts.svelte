<script lang="ts">
  import { m } from "../messages";
  import Busy from "../parts/Busy.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import { app } from "./app.svelte";
  import DoneToast from "./DoneToast.svelte";
  import { narrow } from "./screen";
  import UpdateNote from "./UpdateNote.svelte";

  /** The corner is where toasts cover least, unless the message box or a record's buttons reach into it. */
  const isCornerFree = $derived.by(() => {
    if (narrow.current) return false;
    if (!app.workspace || app.workspace.settings) return true;
    const { screen, isPanelDocked } = app.workspace;
    return screen.type === "conversation" ? isPanelDocked : screen.type !== "records" || screen.record === null;
  });
</script>

<div class={["toasts stack", isCornerFree ? "corner" : "top"]}>
  {#if app.workspace?.loaded && app.opening.busy}
    <div class="card opening"><Busy text={m.start.opening} /></div>
  {:else if app.workspace && app.opening.problem}
    <ProblemNote problem={app.opening.problem} ondismiss={() => (app.opening.problem = null)} />
  {/if}
  {#each app.problems as problem (problem)}
    <ProblemNote {problem} ondismiss={() => app.dismiss(problem)} />
  {/each}
  {#if app.workspace}
    {#each app.workspace.doings.all as done (done)}
      <DoneToast doings={app.workspace.doings} {done} />
    {/each}
  {/if}
  <UpdateNote />
</div>

<style>
  .toasts {
    --gap: 8px;
    position: fixed;
    z-index: 20;
  }

  .toasts > :global(*) {
    border: 1px solid var(--rim);
    box-shadow: var(--shadow);
  }

  .corner {
    right: 12px;
    bottom: 18px;
    width: calc(var(--panel-width) - 25px);
  }

  .top {
    top: calc(var(--bar) + 10px);
    inset-inline: 0;
    width: min(480px, 100vw - 24px);
    margin-inline: auto;
  }

  .opening {
    padding: 12px 14px;
  }
</style>
