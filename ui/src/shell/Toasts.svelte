<script lang="ts">
  import { m } from "../messages";
  import Busy from "../parts/Busy.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import { app } from "./app.svelte";
  import DoneToast from "./DoneToast.svelte";
  import UpdateNote from "./UpdateNote.svelte";
</script>

<div class="toasts stack">
  {#if app.workspace?.loaded && app.opening.busy}
    <div class="toast card opening"><Busy text={m.start.opening} /></div>
  {:else if app.workspace && app.opening.problem}
    <div class="toast">
      <ProblemNote problem={app.opening.problem} ondismiss={() => (app.opening.problem = null)} />
    </div>
  {/if}
  {#each app.problems as problem (problem)}
    <div class="toast"><ProblemNote {problem} ondismiss={() => app.dismiss(problem)} /></div>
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
    position: fixed;
    top: calc(var(--bar) + 10px);
    left: 50%;
    z-index: 20;
    width: min(480px, 100vw - 24px);
    translate: -50%;
  }

  .toast {
    border-radius: var(--radius-large);
    box-shadow: var(--shadow);
  }

  .opening {
    justify-self: center;
    padding: 10px 16px;
  }
</style>
