<script lang="ts">
  import { Check } from "../icons";
  import { m } from "../messages";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import { Task } from "../parts/task.svelte";
  import { useWorkspace } from "../shell/workspace.svelte";
  import { backUp, restore } from "./backups";
  import Setting from "./Setting.svelte";

  const workspace = useWorkspace();
  const restored = $derived(workspace.settings?.restored);
  const saving = new Task();
</script>

<Setting title={m.backup.title} text={m.backup.text}>
  <button type="button" class="button" onclick={restore}>{m.backup.restore}</button>
  <button type="button" class="button" onclick={() => saving.run(() => backUp(workspace))}>
    {saving.busy ? m.backup.backingUp : m.backup.backUp}
  </button>
  {#snippet below()}
    {#if saving.problem}
      <ProblemNote problem={saving.problem} ondismiss={() => (saving.problem = null)} />
    {/if}
    {#if restored}
      <div class="stack restored" role="status">
        <strong class="row"><Check />{m.backup.restored}</strong>
        {#if restored.held > 0}
          <p>{m.backup.held(restored.held)}</p>
        {/if}
        {#if restored.unknown > 0}
          <p>{m.backup.unknown(restored.unknown)}</p>
        {/if}
        <p>{m.backup.kept} <code>{restored.kept}</code></p>
      </div>
    {/if}
  {/snippet}
</Setting>

<style>
  .restored {
    --gap: 4px;
    padding: 11px 14px;
    border-radius: var(--radius);
    background: var(--good-tint);
  }

  code {
    font-size: 12px;
  }
</style>
