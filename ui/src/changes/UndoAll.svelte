<script lang="ts">
  import { Spinner, Undo } from "../icons";
  import { m } from "../messages";
  import type { Task } from "../parts/task.svelte";
  import StopUndo from "./StopUndo.svelte";

  const { word, task, onundo }: { word: string; task: Task; onundo: () => Promise<void> } = $props();
</script>

<button type="button" class="button" onclick={() => task.run(onundo)}>
  {#if task.busy}
    <Spinner />{m.change.undoing}
  {:else}
    <Undo />{word}
  {/if}
</button>
{#if task.busy}
  <StopUndo />
{/if}

<style>
  button {
    --icon: 14px;
  }
</style>
