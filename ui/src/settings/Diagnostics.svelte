<script lang="ts">
  import { shell } from "../backend";
  import { Check, Copy } from "../icons";
  import { m } from "../messages";
  import Disclosure from "../parts/Disclosure.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import Raw from "../parts/Raw.svelte";
  import { Task } from "../parts/task.svelte";
  import Setting from "./Setting.svelte";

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

<Setting title={m.diagnostics.title} text={m.diagnostics.text}>
  <button type="button" class="button" disabled={!report} onclick={copy}>
    {#if copied}
      <Check />{m.common.copied}
    {:else}
      <Copy />{m.diagnostics.copy}
    {/if}
  </button>
  {#snippet below()}
    {#if task.problem}
      <ProblemNote problem={task.problem} inSettings />
    {/if}
    <Disclosure label={m.diagnostics.show}><Raw text={report} /></Disclosure>
  {/snippet}
</Setting>
