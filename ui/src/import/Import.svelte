<!-- Takes connections over from another app: where from, which ones, and turning them on. -->
<script lang="ts">
  import { asProblem, engine } from "../backend";
  import { ImportIcon } from "../icons";
  import { m } from "../messages";
  import Busy from "../parts/Busy.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import { Task } from "../parts/task.svelte";
  import type { ImportFrom, ImportPreview } from "../protocol.gen";
  import Imported from "./Imported.svelte";
  import Preview from "./Preview.svelte";

  /** `finish` is the word on the last button. */
  const { finish, onback, ondone }: { finish: string; onback: () => void; ondone: () => void } = $props();
  const id = $props.id();

  const apps = engine("importable_apps");
  const task = new Task();
  let text = $state("");
  let found = $state.raw<{ from: ImportFrom; preview: ImportPreview } | null>(null);
  let imported = $state.raw<string[] | null>(null);

  function look(from: ImportFrom) {
    task.run(async () => (found = { from, preview: await engine("preview_import", { from }) }));
  }

  function take(from: ImportFrom, names: string[]) {
    task.run(async () => {
      await engine("import_connections", { from, names });
      // Pasted text may hold keys.
      [imported, found, text] = [names, null, ""];
    });
  }

  function back() {
    found = null;
    task.problem = null;
  }
</script>

{#snippet refusal()}
  {#if task.problem}
    <ProblemNote problem={task.problem} inSettings />
  {/if}
{/snippet}

{#if imported}
  <Imported names={imported} />
  <div class="actions"><button type="button" class="button primary" onclick={ondone}>{finish}</button></div>
{:else if found}
  {const { from, preview } = $derived(found)}
  <Preview {preview} onback={back} onimport={(names) => take(from, names)} children={refusal} />
{:else}
  {#await apps}
    <Busy />
  {:then names}
    <div class="field">
      <p class={names.length > 0 ? "label" : "quiet"}>{names.length > 0 ? m.importing.apps : m.importing.noApps}</p>
      <div class="chips">
        {#each names as name}
          <button type="button" class="button" onclick={() => look({ type: "app", name })}><ImportIcon />{name}</button>
        {/each}
      </div>
    </div>
  {:catch error}
    <ProblemNote problem={asProblem(error)} inSettings />
  {/await}
  <div class="field">
    <label for={id}>{m.importing.paste}</label>
    <textarea {id} rows="7" spellcheck="false" autocomplete="off" autocapitalize="off" bind:value={text}></textarea>
  </div>
  {@render refusal()}
  <div class="actions">
    <button type="button" class="button" onclick={onback}>{m.common.back}</button>
    <button type="button" class="button primary" disabled={!text.trim()} onclick={() => look({ type: "text", text })}>
      {m.importing.preview}
    </button>
  </div>
{/if}

<style>
  .label {
    font-weight: 500;
  }

  textarea {
    font: 12px var(--mono);
  }
</style>
