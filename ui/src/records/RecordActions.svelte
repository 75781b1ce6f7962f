<!-- The buttons that a record's recipe gives it. Each only draws up a review. -->
<script lang="ts">
  import { engine } from "../backend";
  import { m } from "../messages";
  import Modal from "../parts/Modal.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import { Task } from "../parts/task.svelte";
  import type { RecordAction, RecordSummary } from "../protocol.gen";
  import { useWorkspace } from "../shell/workspace.svelte";

  const { record }: { record: RecordSummary } = $props();
  const workspace = useWorkspace();
  const { notes } = workspace.records;
  const id = $props.id();

  const acting = new Task();
  /** The label of the action whose note is being written. */
  let noting = $state<string | null>(null);
  const note = $derived(notes.get(record.id) ?? "");

  function act(action: string, note: string) {
    // In a conversation that is busy it would be refused, or would cancel a review that waits.
    const here = workspace.inConversation && workspace.turn.type === "idle" ? workspace.conversation?.id : null;
    const input = { conversation: here ?? null, record: record.id, action, note };
    acting.run(async () => {
      // It reads the record first, so even a refusal may leave a newer copy.
      const conversation = await engine("act_on_record", input).finally(() => workspace.records.mayHaveChanged());
      if (note) notes.delete(input.record);
      noting = null;
      workspace.showEnd(conversation);
    });
  }

  function press({ label, takes_note }: RecordAction) {
    if (takes_note) noting = label;
    else act(label, "");
  }

  function reviewNote(event: SubmitEvent) {
    event.preventDefault();
    if (noting !== null) act(noting, note);
  }
</script>

{#if record.actions.length > 0}
  <fieldset aria-label={m.card.actions(record.name)}>
    {#each record.actions as action (action.label)}
      <button type="button" class="button" dir="auto" onclick={() => press(action)}>
        {action.label}
      </button>
    {/each}
  </fieldset>
{/if}
{#if acting.problem && noting === null}
  <ProblemNote problem={acting.problem} ondismiss={() => (acting.problem = null)} />
{/if}

{#if noting !== null}
  <Modal title={`${noting}: ${record.name}`} onclose={() => (noting = null)}>
    <form class="stack" onsubmit={reviewNote}>
      <div class="field">
        <label for={id}>{m.card.note}</label>
        <textarea
          {id}
          rows="5"
          dir="auto"
          aria-describedby="{id}-hint"
          bind:value={() => note, (text) => notes.set(record.id, text)}
        ></textarea>
        <p class="quiet" id="{id}-hint">{m.card.noteHint}</p>
      </div>
      {#if acting.problem}
        <ProblemNote problem={acting.problem} />
      {/if}
      <div class="actions">
        <button type="button" class="button" onclick={() => (noting = null)}>{m.common.cancel}</button>
        <button type="submit" class="button primary" disabled={note.trim() === "" || acting.busy}>
          {m.card.reviewNote}
        </button>
      </div>
    </form>
  </Modal>
{/if}

<style>
  fieldset {
    display: flex;
    flex-wrap: wrap;
    gap: 10px;
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
  }

  /* For a hand in a glove. */
  @media (any-pointer: coarse) {
    fieldset .button {
      flex: 1 1 130px;
      min-height: 56px;
      border-color: var(--edge);
      font-size: 16px;
    }
  }
</style>
