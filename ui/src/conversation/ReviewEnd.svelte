<!-- The foot of a review that has been answered: its progress while it is sent, and then the way back. -->
<script lang="ts">
  import { engine } from "../backend";
  import { reviewRest, toUndo, undo } from "../changes/actions";
  import UndoAll from "../changes/UndoAll.svelte";
  import { m } from "../messages";
  import Meter from "../parts/Meter.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import { Task } from "../parts/task.svelte";
  import type { ChangeState, ConversationId } from "../protocol.gen";
  import { useWorkspace } from "../shell/workspace.svelte";
  import { deliberately } from "./keys";
  import type { Write } from "./rows";

  type Props = {
    conversation: ConversationId;
    writes: Write[];
    notes: string[];
    underWay: boolean;
    onundo: () => void;
  };
  const { conversation, writes, notes, underWay, onundo }: Props = $props();
  const workspace = useWorkspace();

  const count = (...states: ChangeState[]) => writes.filter(({ change }) => states.includes(change.state)).length;
  const approved = $derived(writes.length - count("proposed", "declined", "cancelled"));
  const done = $derived(approved - count("approved", "sending"));
  const cancelled = $derived(count("cancelled"));
  const isPartial = $derived(cancelled > 0 && approved > 0);
  const undoable = $derived(writes.filter(({ change }) => change.can_undo).length);
  /** One that a later review took up has a reason. Nothing may follow a denial. */
  const unfinished = $derived(
    isPartial && count("denied") === 0
      ? writes.find(({ change }) => change.state === "cancelled" && change.queued_at === null && !change.reason)
      : undefined,
  );
  const [stopping, undoing, finishing] = [new Task(), new Task(), new Task()];
  const problem = $derived(stopping.problem ?? undoing.problem ?? finishing.problem);

  async function undoAll() {
    await undo(workspace, toUndo(writes), conversation);
    onundo();
  }

  const stop = () => stopping.run(() => engine("stop", { conversation }));
  const finish = () =>
    finishing.run(async () => unfinished && reviewRest(workspace, unfinished.change.id, conversation));
</script>

{#if underWay || isPartial || notes.length > 0 || undoable > 1}
  <div class="actions">
    {#if problem}
      <div class="refusal"><ProblemNote {problem} /></div>
    {/if}
    <div class="notes quiet">
      {#if underWay}
        <Meter
          title={m.review.decided(approved)}
          progress={{ fraction: done / approved, message: m.review.sending(done + 1, approved) }}
        />
      {:else}
        {#if isPartial}
          <p class="rest">{m.rest.notSent(cancelled)}</p>
        {/if}
        {#each notes as note}
          <p>{note}</p>
        {/each}
      {/if}
    </div>
    {#if underWay}
      <button type="button" class="button" {...deliberately(stop)}>{m.review.stop}</button>
    {:else if undoable > 1}
      <UndoAll word={m.change.undoAll} task={undoing} onundo={undoAll} />
    {/if}
    {#if unfinished && !underWay}
      <button type="button" class="button primary" {...deliberately(finish)}>{m.rest.review}</button>
    {/if}
  </div>
{/if}

<style>
  .actions {
    padding: 11px 16px;
  }

  .notes {
    flex: 1 1 220px;
    min-width: 0;
  }

  .rest {
    color: var(--waiting);
    font-weight: 500;
  }

  .refusal {
    width: 100%;
  }
</style>
