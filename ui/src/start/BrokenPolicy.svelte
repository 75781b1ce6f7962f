<!-- No workspace can open, so nothing is offered but the means to tell the administrator. -->
<script lang="ts">
  import { m } from "../messages";
  import CopyButton from "../parts/CopyButton.svelte";
  import Logo from "../parts/Logo.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import type { Problem } from "../protocol.gen";
  import Diagnostics from "../settings/Diagnostics.svelte";
  import Backdrop from "./Backdrop.svelte";

  const { problem }: { problem: Problem } = $props();
  const text = $derived([problem.message, problem.next_step, problem.detail ?? ""].join("\n").trim());
</script>

<Backdrop width={640}>
  <header class="row">
    <Logo size={36} />
    <h1 class="grow">{m.start.brokenPolicy}</h1>
    <CopyButton label={m.start.copyProblem} {text} />
  </header>
  <ProblemNote {problem} />
  <div class="card"><Diagnostics /></div>
</Backdrop>

<style>
  header {
    gap: 12px;
  }

  h1 {
    font-size: 20px;
  }
</style>
