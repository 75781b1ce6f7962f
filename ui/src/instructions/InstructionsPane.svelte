<script lang="ts">
  import { onMount } from "svelte";
  import { Check, CircleAlert, History, Pencil } from "../icons";
  import { m } from "../messages";
  import Busy from "../parts/Busy.svelte";
  import Disclosure from "../parts/Disclosure.svelte";
  import Note from "../parts/Note.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import Raw from "../parts/Raw.svelte";
  import { useWorkspace } from "../shell/workspace.svelte";
  import Versions from "./Versions.svelte";

  const { instructions } = useWorkspace();
  const { text, conflict, problem, unsaved } = $derived(instructions);
  let browsing = $state(false);

  onMount(() => {
    instructions.load();
    return () => instructions.flush();
  });
</script>

<div class="pane" onfocusout={() => instructions.flush()}>
  <p class="quiet">{m.instructions.about}</p>
  {#if problem}
    <ProblemNote {problem} onretry={() => instructions.load()} />
  {/if}
  {#if conflict !== null}
    <Note tone="waiting">
      <p><strong>{m.instructions.conflictTitle}</strong> {m.instructions.conflictText}</p>
      <Disclosure label={m.instructions.theirs}><Raw text={conflict} dir="auto" /></Disclosure>
      <div class="choices">
        <button type="button" class="button small" onclick={() => instructions.keepMine()}>
          {m.instructions.keepMine}
        </button>
        <button type="button" class="button small" onclick={() => instructions.takeTheirs()}>
          {m.instructions.takeTheirs}
        </button>
      </div>
    </Note>
  {/if}
  {#if text !== null}
    <div class="row saving">
      <p class="row quiet grow" role="status">
        {#if !unsaved}
          <Check />{m.instructions.saved}
        {:else if problem || conflict !== null}
          <CircleAlert />{m.instructions.notSaved}
        {:else}
          <Pencil />{m.instructions.saving}
        {/if}
      </p>
      <button type="button" class="button plain small" onclick={() => (browsing = true)}>
        <History />{m.instructions.versions}
      </button>
    </div>
    {#await import("./Editor.svelte")}
      <div class="grow"><Busy /></div>
    {:then { default: Editor }}
      <Editor {text} onedit={(typed) => instructions.edit(typed)} />
    {/await}
  {/if}
</div>

{#if browsing}
  <Versions onclose={() => (browsing = false)} />
{/if}

<style>
  .pane {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 10px;
    min-height: 0;
    padding: 14px 18px 18px;
    overflow-y: auto;
  }

  .choices {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
  }

  .saving {
    --icon: 14px;
    margin-block: -4px -6px;
  }
</style>
