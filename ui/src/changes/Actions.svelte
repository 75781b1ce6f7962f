<!-- The buttons of one change. Its row shows the problem of `task`, and takes the focus from a button that goes. -->
<script lang="ts">
  import { deliberately } from "../conversation/keys";
  import type { Write } from "../conversation/rows";
  import { Spinner, Undo } from "../icons";
  import { m } from "../messages";
  import type { Task } from "../parts/task.svelte";
  import type { ConversationId } from "../protocol.gen";
  import { useWorkspace } from "../shell/workspace.svelte";
  import { type Action, actionsFor } from "./actions";
  import { hour } from "./dates";
  import { nameOf } from "./describe";
  import StopUndo from "./StopUndo.svelte";

  /** `from` is the conversation on screen. */
  type Props = { write: Write; task: Task; from: ConversationId | null; small?: boolean };
  const { write, task, from, small = false }: Props = $props();
  const workspace = useWorkspace();

  const actions = $derived(actionsFor(workspace, write.change, from));
  let frame = $state<HTMLElement>();
  let running = $state("");
  let checkedAt = $state<number | null>(null);

  function run(action: Action) {
    frame?.closest("li")?.focus({ preventScroll: true });
    task.run(async () => {
      running = action.word;
      await action.run();
      if (action.kind === "check") checkedAt = Date.now();
    });
  }
</script>

{#if actions.length > 0}
  <div class="actions" bind:this={frame}>
    {#each actions as action (action.word)}
      <button
        type="button"
        class={["button", { small, primary: action.kind === "main" }]}
        aria-label={m.change.action(action.word, nameOf(write))}
        {...deliberately(() => run(action))}
      >
        {#if task.busy && running === action.word}
          <Spinner />
        {:else if action.kind === "undo"}
          <Undo />
        {/if}
        {action.word}
      </button>
      {#if task.busy && running === action.word && action.kind === "undo"}
        <StopUndo {small} />
      {/if}
    {/each}
    {#if checkedAt !== null && write.change.state === "unknown"}
      <p class="quiet" role="status">{m.change.stillUnknown(hour(checkedAt))}</p>
    {/if}
  </div>
{/if}

<style>
  div {
    --icon: 14px;
    gap: 6px;
  }

  p {
    width: 0;
    min-width: 100%;
    text-align: end;
  }
</style>
