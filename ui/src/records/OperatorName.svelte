<!-- Asks for the person's name as dispatch spells it. -->
<script lang="ts">
  import { engine } from "../backend";
  import { m } from "../messages";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import { Task } from "../parts/task.svelte";
  import type { Operator } from "../protocol.gen";

  /** `likely` is offered while there is no name. `skippable`: it can be turned down, and is then not asked again. */
  type Props = { operator: Operator; likely?: string; skippable?: boolean; onnamed?: () => void };
  const { operator, likely, skippable = false, onnamed }: Props = $props();
  const id = $props.id();

  let typed = $state<string>();
  let saved = $state(false);
  const name = $derived(typed ?? operator.name ?? likely ?? "");
  const saving = new Task();

  function save(name: string) {
    const named = onnamed;
    saving.run(async () => {
      await engine("set_operator_name", { name });
      saved = true;
      if (name.trim()) named?.();
    });
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (name.trim() || operator.name) save(name);
  }
</script>

<form class="card stack" onsubmit={submit}>
  <div class="line">
    <div class="field">
      <label for={id}>{m.operator.question}</label>
      <input
        {id}
        dir="auto"
        autocomplete="off"
        spellcheck="false"
        placeholder={operator.example && m.operator.example(operator.example)}
        aria-describedby="{id}-why"
        bind:value={() => name, (text) => ([typed, saved] = [text, false])}
      >
    </div>
    {#if skippable}
      <button type="button" class="button" onclick={() => save("")}>{m.operator.skip}</button>
    {/if}
    <button type="submit" class="button primary">{m.operator.save}</button>
  </div>
  <p class="quiet" id="{id}-why">{m.operator.why} <strong role="status">{saved ? m.operator.saved : ""}</strong></p>
  {#if saving.problem}
    <ProblemNote problem={saving.problem} />
  {/if}
</form>

<style>
  form {
    --gap: 8px;
    padding: 14px 16px;
    text-align: start;
  }

  .line {
    display: flex;
    flex-wrap: wrap;
    align-items: end;
    gap: 8px;
  }

  .field {
    flex: 1 1 220px;
  }

  .button {
    min-height: calc(var(--target) + 2px);
  }
</style>
