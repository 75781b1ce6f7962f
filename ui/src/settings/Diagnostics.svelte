<script lang="ts">
  import { shell } from "../backend";
  import { Check, Copy } from "../icons";
  import { m } from "../messages";
  import Disclosure from "../parts/Disclosure.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import { Task } from "../parts/task.svelte";

  const task = new Task();
  let report = $state("");
  let copied = $state(false);

  // Fetched ahead, because a web view lets only the click itself write to the clipboard.
  task.run(async () => (report = await shell("diagnostics")));

  function copy() {
    task.run(async () => {
      await navigator.clipboard.writeText(report);
      copied = true;
      setTimeout(() => (copied = false), 1500);
    });
  }
</script>

<section class="card stack" aria-label={m.diagnostics.title}>
  <div class="row">
    <div class="grow">
      <h2>{m.diagnostics.title}</h2>
      <p class="quiet">{m.diagnostics.text}</p>
    </div>
    <button type="button" class="button" disabled={!report} onclick={copy}>
      {#if copied}
        <Check />{m.common.copied}
      {:else}
        <Copy />{m.diagnostics.copy}
      {/if}
    </button>
  </div>
  {#if task.problem}
    <ProblemNote problem={task.problem} inSettings />
  {/if}
  <Disclosure label={m.diagnostics.show}><pre>{report}</pre></Disclosure>
</section>

<style>
  section {
    gap: 6px;
    padding: 13px 16px;
  }

  pre {
    margin: 0;
    font-size: 12px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
    user-select: text;
  }
</style>
