<!-- A record's fields. Its choices can be set at once, and the rest once the person asks to edit. -->
<script lang="ts">
  import { type Snippet, tick } from "svelte";
  import { engine } from "../backend";
  import Faults from "../forms/Faults.svelte";
  import FormFields from "../forms/FormFields.svelte";
  import { focusFirstField, pointsOutHalfTyped } from "../forms/focus";
  import { Clock, Pencil } from "../icons";
  import { m } from "../messages";
  import Note from "../parts/Note.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import { Task } from "../parts/task.svelte";
  import Value from "../parts/Value.svelte";
  import type { Field, FormField, RecordDetail } from "../protocol.gen";
  import { useWorkspace } from "../shell/workspace.svelte";
  import Column from "./Column.svelte";
  import { choicesOf, forReading } from "./showing";

  /** `children` go on top, and scroll with the fields. */
  const { detail, children }: { detail: RecordDetail; children: Snippet } = $props();
  const workspace = useWorkspace();

  const { summary, form } = $derived(detail);
  const edits = $derived(workspace.records.editsOf(summary.id));
  const changed = $derived(edits.changed(form));
  const moved = $derived(edits.moved(form));
  const choices = $derived(choicesOf(form));
  const others = $derived(form.filter((field) => !choices.includes(field)));

  let asked = $state(false);
  const editing = $derived(asked || changed.some((field) => others.includes(field)));
  const isAmong = (fields: FormField[], { name }: Field) => fields.some((field) => field.name === name);
  // While a change waits, the form is ahead of the service, and both are worth seeing.
  const toRead = $derived(detail.fields.filter((it) => summary.waiting || !isAmong(editing ? form : choices, it)));
  const labels = (fields: FormField[]) => fields.map(({ label }) => label);

  const reviewing = new Task();
  let tried = $state(false);
  const wrong = $derived(tried ? edits.faults(form) : []);
  let typing = $state<HTMLElement>();

  async function edit() {
    asked = true;
    await tick();
    if (typing) focusFirstField(typing);
  }

  function discard() {
    edits.discard(form);
    [asked, tried, reviewing.problem] = [false, false, null];
  }

  function review() {
    tried = true;
    if (pointsOutHalfTyped(typing) || wrong.length > 0) return;
    const [sent, fields] = [edits, form];
    reviewing.run(async () => {
      workspace.show(await engine("edit_record", { record: summary.id, values: sent.values(fields) }));
      sent.discard(fields);
    });
  }
</script>

{#snippet inputs(fields: FormField[])}
  <FormFields
    fields={edits.over(fields)}
    entries={edits.entries(fields)}
    purpose="record"
    onenter={(field, entry) => edits.enter(field, entry)}
  />
{/snippet}

{#snippet values(fields: Field[])}
  <Value value={{ type: "fields", fields: fields.map((field) => forReading(field, form)) }} />
{/snippet}

<Column>
  {@render children()}
  {#if summary.waiting}
    <p class="row outbox" data-tone="waiting"><Clock />{m.records.waitingText}</p>
  {/if}
  {#if choices.length > 0}
    <div class="choices">{@render inputs(choices)}</div>
  {/if}
  {#if editing}
    <div bind:this={typing} onfocusin={() => (asked = true)}>{@render inputs(others)}</div>
  {/if}
  {#if toRead.length > 0}
    <section class="card stack">
      {#if summary.waiting}
        <h3 class="caption">{m.records.asRead}</h3>
      {/if}
      {@render values(toRead)}
    </section>
  {/if}
  {#if form.length === 0}
    {const profile = $derived(workspace.connection(summary.connection)?.profile)}
    <p class="quiet">
      {profile === "observe" || profile === "govern" ? m.records.lookOnly(summary.service) : m.records.readOnly}
    </p>
  {/if}
</Column>

{#if form.length > 0}
  <footer>
    <div class="column stack notes">
      {#if moved.length > 0}
        <Note tone="waiting">
          <p><strong>{m.records.moved(labels(moved))}</strong> {m.records.movedText}</p>
          {@render values(detail.fields.filter((field) => isAmong(moved, field)))}
          <div>
            <button type="button" class="button small" onclick={() => edits.discard(moved)}>
              {m.records.takeTheirs}
            </button>
          </div>
        </Note>
      {/if}
      <Faults faults={wrong} />
      {#if reviewing.problem}
        <ProblemNote problem={reviewing.problem} />
      {/if}
    </div>
    <div class="column actions">
      {#if !editing && others.length > 0}
        <button type="button" class="button" onclick={edit}><Pencil />{m.records.edit}</button>
      {/if}
      <p class="quiet grow clip" role="status">{changed.length > 0 ? m.records.edited(labels(changed)) : ""}</p>
      {#if editing || changed.length > 0}
        <button type="button" class="button" onclick={discard}>
          {changed.length > 0 ? m.records.discard : m.common.cancel}
        </button>
      {/if}
      <button type="button" class="button primary" disabled={changed.length === 0 || reviewing.busy} onclick={review}>
        {m.records.review}
      </button>
    </div>
  </footer>
{/if}

<style>
  .column {
    max-width: var(--column);
    margin: 0 auto;
  }

  .choices {
    --option: 52px;
  }

  .outbox {
    padding: 11px 14px;
    border-radius: var(--radius-large);
    background: var(--tint);
  }

  .outbox :global(.lucide) {
    color: var(--tone);
  }

  section {
    --gap: 8px;
    --labels: 150px;
    padding: 14px 16px;
  }

  footer {
    --target: 44px;
    padding: 10px var(--gutter);
    border-top: 1px solid var(--line);
  }

  .notes {
    max-height: 30vh;
    overflow-y: auto;
  }

  .notes:has(:global(.note)) {
    margin-bottom: 10px;
  }

  strong {
    font-weight: 500;
  }
</style>
